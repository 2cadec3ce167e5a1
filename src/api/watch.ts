import type {Listener, RunEvent} from '../model/events'
import {readJournal, runIds} from '../project/journal'
import type {Project} from '../project/locate'
import {activeRun} from '../project/lock'
import {RunReader} from '../project/run-reader'
import {follow} from './follow'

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
