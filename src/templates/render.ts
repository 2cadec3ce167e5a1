import Handlebars from 'handlebars'

/** Values are data: they are neither escaped nor compiled. A missing one is an error. */
export function template<Variables>(source: string): (variables: Variables) => string {
  return Handlebars.compile<Variables>(source, {strict: true, noEscape: true})
}
