import {lastRunEvents, watchRun} from '../api/logs'
import {readStatus} from '../api/status'
import {steer} from '../api/steer'
import type {Project} from '../project/locate'
import type {RunHandle} from '../ui/controls'
import {print, printJson, printWarning} from '../ui/print'
import {statusLines} from '../ui/status-lines'
import {terminalListener, untilUserLeaves} from '../ui/terminal'

/** `status --watch`: shows the active run as its own terminal does. */
export async function showWatch(project: Project, json: boolean): Promise<void> {
  const wasActive = await untilUserLeaves(async (leaving) => {
    const watcher: RunHandle = {
      ask: (request) => steer(request, printWarning),
      leave: () => leaving.abort(),
    }
    return watchRun(project, await terminalListener({json, verbose: false}, watcher), leaving.signal)
  })
  if (wasActive) return
  // A script gets the same events whether or not the run was quicker than it.
  if (json) for (const event of lastRunEvents(project)) printJson(event, 0)
  else print([...statusLines(readStatus(project)), '', 'No run is active, so there is nothing to watch.'])
}
