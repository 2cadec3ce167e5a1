import type {SyncedFile, SyncReport} from '../model/sync-report'
import {count} from '../model/text'
import {type Line, toned} from './print'

export function syncLines({dryRun, files}: SyncReport): Line[] {
  if (files.length === 0) return ['No task came from a file, so there is nothing to tick.']
  const lines = files.flatMap((file) => fileLines(file, dryRun))
  if (dryRun) return [...lines, 'This was a dry run, and nothing was written.']
  const isChanged = files.some(({ticked}) => ticked.length > 0)
  return isChanged ? [...lines, 'The ticks are not committed. Commit them before the next build.'] : lines
}

function fileLines({from, ticked, notTicked}: SyncedFile, dryRun: boolean): Line[] {
  const taskLine = ({taskId, title}: SyncedFile['ticked'][number]): Line => [`    ${title} `, toned('faint', taskId)]
  const tasks = (list: readonly unknown[]): string => count(list.length, 'task')
  const none = notTicked.length > 0 ? 'nothing ticked' : 'nothing to tick'
  const reasons = [...new Set(notTicked.map(({reason}) => reason))]
  return [
    [toned('strong', from), `: ${ticked.length > 0 ? `${dryRun ? 'would tick' : 'ticked'} ${tasks(ticked)}` : none}.`],
    ...ticked.map(taskLine),
    ...reasons.flatMap((reason) => {
      const left = notTicked.filter((task) => task.reason === reason)
      return [`  Did not tick ${tasks(left)}. ${reason}`, ...left.map(taskLine)]
    }),
  ]
}
