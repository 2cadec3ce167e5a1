import {type Decision, decisionsOf} from '../model/decisions'
import type {Spec} from '../model/plan'
import {cut} from '../model/text'
import source from './prompts/decisions.md.hbs'
import {template} from './render'

const promptShare = 12_000
const longestEntry = 4000
const longestQuestion = 1000

/**
 * A spec's decisions as a section of any role's prompt, or nothing if it has none. Those about `taskId` and then the
 * latest get the room; for the rest the agent is sent to `planPath`.
 */
export function decisionsSection(spec: Spec, planPath: string, taskId?: string): string {
  const all = decisionsOf(spec).map((decision) => ({decision, text: entryOf(decision)}))
  if (all.length === 0) return ''
  const isOwn = ({decision}: {decision: Decision}): number => Number(taskId !== undefined && decision.taskId === taskId)
  let room = promptShare
  const shown = new Set(
    all
      .toReversed()
      .sort((a, b) => isOwn(b) - isOwn(a))
      .filter(({text}) => {
        room -= Math.min(text.length, longestEntry)
        return room >= 0
      }),
  )
  return template<object>(source)({
    entries: all.filter((entry) => shown.has(entry)).map(({text}) => cut(text, longestEntry)),
    leftOut: all.filter((entry) => !shown.has(entry) || entry.text.length > longestEntry).length,
    specId: spec.id,
    planPath,
  }).trim()
}

function entryOf({taskId, question, text}: Decision): string {
  const words = question ? `Asked: ${cut(question, longestQuestion)}\nDecided: ${text}` : text
  return `${taskId ? `(Given at ${taskId}) ` : ''}${words}`.replaceAll('\n', '\n  ')
}
