import {readJournal, runIds} from '../project/journal'
import type {Project} from '../project/locate'
import {activeRun} from '../project/lock'
import {RunReader} from '../project/run-reader'
import {print, printJson} from '../ui/print'
import {statusLines} from '../ui/status-lines'
import {watcherListener} from '../ui/terminal'
import {follow} from './follow'
import {readStatus} from './status'
import {steer} from './steer'

/** Shows the active run from its start, as its own terminal does. */
export async function watchRun(project: Project, json: boolean): Promise<void> {
  const holder = activeRun(project)
  if (!holder) return showLastRun(project, json)
  const leaving = new AbortController()
  const listener = await watcherListener(json, {ask: steer, leave: () => leaving.abort()})
  const reader = new RunReader(project, holder.runId, 'output', (_, isOver) => !isOver)
  try {
    await follow(holder, reader, listener.onEvent, leaving)
  } finally {
    await listener.close?.()
  }
}

/** A script gets the same events whether or not the run was quicker than it. */
function showLastRun(project: Project, json: boolean): void {
  const runId = runIds(project).at(-1)
  if (!json) print([...statusLines(readStatus(project)), '', 'No run is active, so there is nothing to watch.'])
  else if (runId) for (const event of readJournal(project, runId)) printJson(event, 0)
}
