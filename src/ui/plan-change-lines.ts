import type {PlanChanges} from '../model/plan-changes'
import {someOf} from '../model/text'

export function planChangeLines({added, removed, changed, reordered, specFields}: PlanChanges): string[] {
  const lines = [
    ...added.map(({taskId, title}) => `added      ${taskId}  ${title}`),
    ...removed.map(({taskId, title}) => `removed    ${taskId}  ${title}`),
    ...changed.map(({taskId, title, fields}) => `changed    ${taskId}  ${title} (${fields.join(', ')})`),
    ...(specFields.length > 0 ? [`changed    the spec's ${specFields.join(', ')}`] : []),
    ...(reordered.length > 0 ? [`reordered  ${someOf(reordered, 50)}`] : []),
  ]
  return (lines.length > 0 ? lines : ['Nothing changed.']).map((line) => `    ${line}`)
}
