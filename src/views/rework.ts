import {type Plan, tasksOf} from '../model/plan'
import {isUndone} from '../model/rework'
import {count} from '../model/text'

/** What the user has done about a task since it landed. */
export interface Rework {
  /** Also for a follow-up, which is undone with its task. */
  undone: boolean
  /** During a run, an undo waits for the tasks under way. */
  undoWaits: boolean
  timesRedone: number
  /** The ids of the tasks that `task redo` has added for it. */
  followUps: string[]
  followUpOf: string | null
}

/** Only the tasks that have any. */
export function reworkIn(plan: Plan): Map<string, Rework> {
  const tasks = tasksOf(plan)
  const reworked = tasks.filter((task) => isUndone(task) || task.undoAsked || task.timesRedone || task.redoOf)
  return new Map(
    reworked.map((task) => {
      const original = reworked.find(({id}) => id === task.redoOf) ?? task
      const followUps = reworked.flatMap(({id, redoOf}) => (redoOf === task.id ? id : []))
      const undone = task.status === 'skipped' && isUndone(original)
      const {timesRedone = 0, redoOf: followUpOf = null} = task
      return [task.id, {undone, undoWaits: Boolean(task.undoAsked), timesRedone, followUps, followUpOf}]
    }),
  )
}

/** In a word or two, for a list. */
export function reworkSign(rework: Rework | undefined): string | undefined {
  if (rework?.undone) return 'undone'
  if (rework?.undoWaits) return 'to be undone'
  return rework?.timesRedone ? 'sent back' : undefined
}

export function reworkNote(rework: Rework | null): string {
  if (!rework) return ''
  const {undone, undoWaits, timesRedone, followUps, followUpOf} = rework
  const see = followUps.length > 0 ? `: see ${followUps.join(', ')}` : ''
  return [
    followUpOf && `It reworks ${followUpOf}.`,
    timesRedone > 0 && `You sent it back ${timesRedone === 1 ? 'once' : count(timesRedone, 'time')}${see}.`,
    undoWaits && 'You asked to undo it, which a build does before its next task.',
    undone && 'You undid it, so a later commit takes its work back.',
  ]
    .filter(Boolean)
    .join(' ')
}
