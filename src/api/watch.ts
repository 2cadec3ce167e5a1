import {setTimeout as sleep} from 'node:timers/promises'
import type {Listener, RunEvent} from '../model/events'
import {Problem} from '../model/problem'
import {exitCodes} from '../model/run-end'
import {cli} from '../model/text'
import {readJournal, runIds} from '../project/journal'
import type {Project} from '../project/locate'
import {activeRun, type Holder} from '../project/lock'
import {RunReader} from '../project/run-reader'
import {platform} from '../system/platform/current'

/** Hands on the active run's events from its start. False if no run is active. */
export async function watchRun(project: Project, listener: Listener, signal: AbortSignal): Promise<boolean> {
  const holder = activeRun(project)
  if (!holder) return false
  const reader = new RunReader(project, holder.runId, 'output', (_, isOver) => !isOver)
  await follow(holder, reader, listener.onEvent, signal).finally(() => listener.close?.())
  return true
}

export function lastRunEvents(project: Project): RunEvent[] {
  const runId = runIds(project).at(-1)
  return runId ? readJournal(project, runId) : []
}

const pollMs = 200

/** Hands on a live run's events until it ends or `signal` aborts, which the run never notices. A crash is a Problem. */
export async function follow(
  holder: Holder,
  reader: RunReader,
  onEvent: (event: RunEvent) => void,
  signal?: AbortSignal,
): Promise<void> {
  while (!signal?.aborted) {
    // Asked first, so that the last words of a run that ends just now are still read.
    const alive = platform.processes.isAlive(holder)
    for (const event of reader.read(!alive)) {
      onEvent(event)
      if (event.type === 'run-ended') return
    }
    if (!alive) {
      const nextStep = `\`${cli} ${holder.mode}\` picks up where it left off.`
      throw new Problem(`Run ${holder.runId} crashed, or was refused at its start.`, nextStep, exitCodes.fault)
    }
    await sleep(pollMs)
  }
}
