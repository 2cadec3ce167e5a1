import {setTimeout as sleep} from 'node:timers/promises'
import type {Listener, RunEvent} from '../model/events'
import {stepAfterCrash} from '../model/next-step'
import {Problem} from '../model/problem'
import {exitCodes} from '../model/run-end'
import {cli} from '../model/text'
import {namedRun, readJournal, runIds} from '../project/journal'
import type {Project} from '../project/locate'
import {activeRun, type Holder} from '../project/lock'
import {flagsToSuggest} from '../project/next-build'
import {RunReader, type Source} from '../project/run-reader'
import {platform} from '../system/platform/current'

interface LogQuery {
  run?: string
  task?: string
  source: Source
  /** If given, an active run is followed until it ends or this aborts. */
  followUntil?: AbortSignal
}

export async function readLogs(
  project: Project,
  query: LogQuery,
  listener: (event: RunEvent) => void,
): Promise<{warnings: string[]}> {
  const holder = query.followUntil ? activeRun(project) : undefined
  const runId = query.run === undefined ? (holder?.runId ?? latestRun(project, query)) : namedRun(project, query.run)
  const attempts = new Set<number>()
  let hasOutput = false
  const isWanted = (event: RunEvent): boolean => {
    if (event.type === 'agent-output') return attempts.has(event.iteration)
    return query.task === undefined || ('taskId' in event && event.taskId === query.task)
  }
  const onEvent = (event: RunEvent): void => {
    if (!isWanted(event)) return
    if (event.type === 'attempt-started') attempts.add(event.iteration)
    hasOutput ||= event.type === 'agent-output'
    listener(event)
  }
  const reader = new RunReader(project, runId, query.source, isWanted)
  if (holder?.runId === runId) {
    await follow(project, holder, reader, onEvent, query.followUntil)
    return {warnings: []}
  }

  for (const event of reader.read(true)) onEvent(event)
  if (attempts.size === 0 && query.task !== undefined)
    throw new Problem(`Run ${runId} made no attempt at "${query.task}".`, 'Leave out --run to search every run.')
  const missing = `Run ${runId} has no such logs: nothing was printed, or they were pruned (see logs.keepRuns).`
  return {warnings: attempts.size > 0 && !hasOutput ? [missing] : []}
}

/** A run that found nothing to do does not hide the one before it. */
function latestRun(project: Project, {task}: LogQuery): string {
  const fits = (event: RunEvent): boolean => event.type === 'attempt-started' && (task ?? event.taskId) === event.taskId
  const runId = runIds(project)
    .reverse()
    .find((id) => readJournal(project, id).some(fits))
  if (runId) return runId
  if (task !== undefined) throw new Problem(`No run has attempted "${task}".`, `\`${cli} task list\` shows the ids.`)
  throw new Problem('No agent has run here yet.', `Start one with \`${cli} plan\` or \`${cli} build\`.`)
}

/** Hands on the active run's events from its start. False if no run is active. */
export async function watchRun(project: Project, listener: Listener, signal: AbortSignal): Promise<boolean> {
  const holder = activeRun(project)
  if (!holder) return false
  const reader = new RunReader(project, holder.runId, 'output', (_, isOver) => !isOver)
  await follow(project, holder, reader, listener.onEvent, signal).finally(() => listener.close?.())
  return true
}

export function lastRunEvents(project: Project): RunEvent[] {
  const runId = runIds(project).at(-1)
  return runId ? readJournal(project, runId) : []
}

const pollMs = 200

/** Hands on a live run's events until it ends or `signal` aborts, which the run never notices. A crash is a Problem. */
async function follow(
  project: Project,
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
      const nextStep = stepAfterCrash(holder.mode, flagsToSuggest(project))
      throw new Problem(`Run ${holder.runId} crashed, or was refused at its start.`, nextStep, exitCodes.fault)
    }
    await sleep(pollMs)
  }
}
