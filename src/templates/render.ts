import Handlebars from 'handlebars'

// The commit message and the built-in documents are asked for at every task, and compiling is slow.
const compiled = new Map<string, Handlebars.TemplateDelegate>()

/** Values are data: they are neither escaped nor compiled. A missing one is an error. */
export function template<Variables>(source: string): (variables: Variables) => string {
  const render = compiled.get(source) ?? Handlebars.compile(source, {strict: true, noEscape: true})
  compiled.set(source, render)
  return render
}
