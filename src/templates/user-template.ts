import Handlebars from 'handlebars'
import {didYouMean} from '../model/nearest'
import {messageOf, Problem} from '../model/problem'
import {template} from './render'

/** What a user's prompt template may use, with its value where it does not apply. The names are open-ralph-wiggum's. */
const defaults = {
  prompt: '',
  iteration: 1,
  max_iterations: 'unlimited' as number | string,
  min_iterations: 1,
  completion_promise: 'COMPLETE',
  abort_promise: '',
  task_promise: 'DONE',
  task_id: '',
  task_text: '',
  task_attempt: 1,
  task_min_iterations: 1,
  task_min_required: 1,
  task_can_complete: true,
  task_gate_instruction: '',
  context: '',
  tasks: '',
  gates: '',
  last_failure: '',
}

export type TemplateVariables = Partial<typeof defaults>

export interface UserTemplate {
  uses(variable: keyof typeof defaults): boolean
  render(variables: TemplateVariables): string
}

/** Checks every name now, since `strict` finds a misspelt one only when it is reached, and never in a condition. */
export function compileUserTemplate(name: string, source: string): UserTemplate {
  const known = Object.keys(defaults)
  const mendIt = `Mend the template. It may use {{#if}}, {{#unless}} and: ${known.join(', ')}.`
  const used = new Set<string>()
  const visitor = new Handlebars.Visitor()
  visitor.PathExpression = ({original, loc}) => {
    used.add(original)
    if ([...known, 'if', 'unless'].includes(original)) return
    throw new Problem(
      `${name}, line ${loc.start.line}: there is no variable "${original}". ${didYouMean(original, known)}`,
      mendIt,
    )
  }
  const render = template<object>(source)
  try {
    visitor.accept(Handlebars.parse(source))
    render(defaults)
  } catch (error) {
    throw error instanceof Problem ? error : new Problem(`${name} is not a valid template: ${messageOf(error)}`, mendIt)
  }
  const given = (variables: TemplateVariables): [string, unknown][] =>
    Object.entries(variables).filter(([, value]) => value !== undefined)
  return {
    uses: (variable) => used.has(variable),
    render: (variables) => render({...defaults, ...Object.fromEntries(given(variables))}),
  }
}
