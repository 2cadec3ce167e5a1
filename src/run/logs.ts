import type {RunEvent} from '../model/events'
import {Problem} from '../model/problem'
import {cli} from '../model/text'
import {namedRun, readJournal, runIds} from '../project/journal'
import type {Project} from '../project/locate'
import {activeRun} from '../project/lock'
import {RunReader, type Source} from '../project/run-reader'
import {print, printJson, printWarnings} from '../ui/print'
import {attemptHeading, transcriptLines} from '../ui/transcript-lines'
import {follow} from './follow'

export interface LogQuery {
  run?: string
  task?: string
  source: Source
  follow: boolean
  json: boolean
}

export async function showLogs(project: Project, query: LogQuery): Promise<void> {
  const holder = query.follow ? activeRun(project) : undefined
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
    show(event, query)
  }
  const reader = new RunReader(project, runId, query.source, isWanted)
  if (holder?.runId === runId) return follow(holder, reader, onEvent)

  for (const event of reader.read(true)) onEvent(event)
  if (attempts.size === 0 && query.task !== undefined)
    throw new Problem(`Run ${runId} made no attempt at "${query.task}".`, 'Leave out --run to search every run.')
  if (attempts.size > 0 && !hasOutput)
    printWarnings([`Run ${runId} has no such logs: nothing was printed, or they were pruned (see logs.keepRuns).`])
}

function show(event: RunEvent, {json, source}: LogQuery): void {
  if (json) printJson(event, 0)
  else if (source === 'output') print(transcriptLines(event))
  // Only the file's own lines go to stdout, so that it can be piped on.
  else if (event.type === 'attempt-started') print([attemptHeading(event)], process.stderr)
  else if (event.type === 'agent-output') print([event.text], event.kind === 'stderr' ? process.stderr : process.stdout)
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
