import {formatEntry} from '../model/agent-entry'
import {formatDuration} from '../model/duration'
import {cli, cut, oneLine} from '../model/text'
import {type AttemptView, type RunView, type Standing, signsOfStruggle, timeLeftMs} from '../views/run-view'
import {tryOf} from './event-lines'
import {
  allowanceLines,
  countdown,
  dotted,
  outcomeWords,
  progressBar,
  spending,
  struggleLines,
  toolTally,
} from './figures'
import {type Line, toned} from './print'
import {stageTally, standingWords} from './stage-words'

const holdWords = {paused: 'Paused', answers: `Waiting for answers: ${cli} answer TASK TEXT`}

/** Where the run stands and what it is doing now. */
export function liveLines(view: RunView, width: number, now: number): Line[] {
  const leftMs = view.hold ? undefined : timeLeftMs(view, now)
  const figures = dotted(
    ` ${view.done}/${view.total}`,
    spending(view.elapsedMs(now), 0, view.usage.costUsd, view.usage.costIsEstimate),
    leftMs !== undefined && roughly(leftMs),
  )
  // A task under review has the reviewer's row.
  const rows = [...new Map(view.open.map((attempt) => [attempt.started.taskId, attempt])).values()]
  const tally = rows.length > 1 && stageTally(rows.map(({started}) => view.standingOf(started.taskId)))
  return [
    [...progressBar(view.done, view.total, Math.max(0, Math.min(24, width - 48))), figures],
    ...rows.flatMap((attempt) => openLines(attempt, view.standingOf(attempt.started.taskId), width, now)),
    // Below the rows, where it stays on a screen that is too low for them all.
    ...(tally ? [toned('faint', tally)] : []),
    ...allowanceLines(view.allowancesAt(now)),
    ...(view.waiting ? [toned('caution', countdown(view.waiting.agent, view.waiting.until))] : []),
    ...(view.hold ? [toned('caution', holdWords[view.hold])] : []),
    ...struggleLines(signsOfStruggle(view)),
  ]
}

/** A table of the latest attempts that have ended. */
export function pastLines(view: RunView, most: number): Line[] {
  const rows = [...view.attempts.values()]
    .flatMap(({started, ended}) => (ended ? {started, ended} : []))
    .slice(-most)
    .map(({started, ended}) => ({
      task: cut(oneLine(started.taskId), 24),
      agent: cut(oneLine(formatEntry(started)), 24),
      time: formatDuration(ended.durationMs),
      outcome: outcomeWords(ended.cause ?? ended.outcome, ended.role),
      ended,
    }))
  if (rows.length === 0 || most < 1) return []
  const widest = (key: 'task' | 'agent' | 'time' | 'outcome'): number => Math.max(...rows.map((row) => row[key].length))
  return [
    toned('faint', 'Last attempts'),
    ...rows.map(({task, agent, time, outcome, ended}) => [
      toned('faint', `${String(ended.iteration).padStart(3)}. `),
      `${task.padEnd(widest('task'))}  `,
      toned(ended.outcome === 'verified' ? 'good' : 'caution', outcome.padEnd(widest('outcome'))),
      toned('faint', `  ${agent.padEnd(widest('agent'))}  ${time.padStart(widest('time'))}  ${toolTally(ended.tools)}`),
    ]),
    '',
  ]
}

export function titleOfRun({done, total, open, waiting, hold, started}: RunView): string {
  const state =
    [...new Set(open.map((attempt) => attempt.started.taskId))].join(', ') || (hold === 'paused' && 'paused')
  return cut(oneLine(dotted(`${done}/${total}`, state || ((waiting || hold) && 'waiting'), started?.project)), 100)
}

function openLines({started, activity}: AttemptView, standing: Standing, width: number, now: number): Line[] {
  const hasAgent = standing.stage === null || standing.stage === 'building' || standing.stage === 'reviewing'
  const facts = `  ${dotted(tryOf(started), formatDuration(Math.floor((now - Date.parse(started.at)) / 1000) * 1000))}`
  const id = oneLine(started.taskId)
  const title = cut(oneLine(started.title), Math.max(16, width - id.length - facts.length - 4))
  return [
    [toned('strong', `▶ ${id}`), `  ${title}`, toned('faint', facts)],
    [
      `  ${dotted(standingWords(standing), hasAgent && activity.name)}`,
      toned('faint', `  ${oneLine(cut(activity.detail, 500))}`),
    ],
  ]
}

function roughly(ms: number): string {
  const minutes = Math.round(ms / 60_000)
  if (ms < 60_000) return 'under a minute left'
  return `about ${minutes < 60 ? '' : `${Math.floor(minutes / 60)}h `}${minutes % 60}m left`
}
