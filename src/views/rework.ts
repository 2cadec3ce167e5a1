import {type Plan, tasksOf} from '../model/plan'
import {isUndone} from '../model/rework'
import {count} from '../model/text'

/** What the user has done about a task since it landed. */
export interface Rework {
  /** Also for a follow-up, which is undone with its task. */
  undone: boolean
  timesRedone: number
  /** The ids of the tasks that `task redo` has added for it. */
  followUps: string[]
  followUpOf: string | null
}

/** Only the tasks that have any. */
export function reworkIn(plan: Plan): Map<string, Rework> {
  const tasks = tasksOf(plan)
  const reworked = tasks.filter((task) => isUndone(task) || task.timesRedone || task.redoOf)
  return new Map(
    reworked.map((task) => {
      const original = reworked.find(({id}) => id === task.redoOf) ?? task
      const followUps = reworked.flatMap(({id, redoOf}) => (redoOf === task.id ? id : []))
      const undone = task.status === 'skipped' && isUndone(original)
      return [task.id, {undone, timesRedone: task.timesRedone ?? 0, followUps, followUpOf: task.redoOf ?? null}]
    }),
  )
}

export function reworkNote(rework: Rework | null): string {
  if (!rework) return ''
  const {undone, timesRedone, followUps, followUpOf} = rework
  const see = followUps.length > 0 ? `: see ${followUps.join(', ')}` : ''
  return [
    followUpOf && `It reworks ${followUpOf}.`,
    timesRedone > 0 && `You sent it back ${timesRedone === 1 ? 'once' : count(timesRedone, 'time')}${see}.`,
    undone && 'You undid it, so a later commit takes its work back.',
  ]
    .filter(Boolean)
    .join(' ')
}
