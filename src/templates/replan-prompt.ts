import type {Cause} from '../model/outcome'
import type {PlacedTask} from '../model/plan'
import {mostParts} from '../model/task-split'
import {cut, oneLine} from '../model/text'
import {decisionsSection} from './decisions'
import {briefingSection, describeTask, fenced, renderPrompt} from './prompts'
import source from './prompts/replan.md.hbs'

interface ReplanPrompt {
  placed: PlacedTask
  /** Why each failed, oldest first. */
  tries: readonly {reason?: string; output?: string}[]
  /** Of the agent that made the last try. */
  lastWords?: string
  branch?: string
  /** Where nothing is committed, nothing is parked either. */
  workIsInTree: boolean
  planPath: string
  specPath?: string
  nextTaskId: string
  gates: readonly string[]
  guardrails: string
  learnings: readonly string[]
  /** Why the last planner's answer could not be used. */
  failure?: Cause
}

const mostTries = 6
const longestOutput = 3000

export function replanPrompt({placed, tries, lastWords, failure, ...input}: ReplanPrompt): string {
  const {spec, task} = placed
  const told: ReplanPrompt['tries'] = tries.length > 0 ? tries.slice(-mostTries) : [{reason: task.blockedReason}]
  return renderPrompt(source, {
    ...input,
    task: {...describeTask(placed), verify: task.verify},
    quoted: {specId: JSON.stringify(spec.id), nextTaskId: JSON.stringify(input.nextTaskId)},
    tries: told.map(({reason = 'No reason was recorded.', output = ''}, index) => ({
      reason: cut(oneLine(reason), 500),
      output: output === told[index - 1]?.output ? '' : fenced(output.slice(-longestOutput)),
    })),
    lastWords: lastWords ? fenced(lastWords) : '',
    decisions: decisionsSection(spec, input.planPath, task.id),
    mostParts,
    briefing: briefingSection({failure}),
  })
}
