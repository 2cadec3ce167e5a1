import {formatDuration, formatLocalTime} from '../model/duration'
import type {RunEvent} from '../model/events'
import {count, cut, nthTry, oneLine} from '../model/text'
import {formatCost, formatTokens} from '../model/usage'
import {knownFailuresNote} from '../views/event-words'
import type {ProjectStatus} from '../views/status'

const barWidth = 10
const mostSetAside = 8

/** For `/status` and the progress message. */
export function statusLines({counts, run, current, costUsd, tokens, specs}: ProjectStatus): string[] {
  const filled = Math.floor((barWidth * (counts.completed + counts.skipped)) / Math.max(1, counts.total))
  const spent = costUsd === null ? tokens > 0 && formatTokens(tokens) : formatCost(costUsd)
  const until = run?.waitingUntil && ` for ${run.agent} until ${formatLocalTime(Date.parse(run.waitingUntil))}`
  const setAside = specs.flatMap(({tasks}) => tasks).filter(({status}) => status === 'blocked' || status === 'failed')
  return [
    `${counts.completed} of ${count(counts.total, 'task')} done`,
    '▰'.repeat(filled) + '▱'.repeat(barWidth - filled),
    run && [run.state + (until ?? ''), formatDuration(run.durationMs), spent].filter(Boolean).join(' · '),
    current && `Now: ${brief(current.title)} (${nthTry(current.attempt, current.maxAttempts)})`,
    ...setAside
      .slice(0, mostSetAside)
      .map(({id, title, status, reason, question}) =>
        brief(`${question ? 'question' : status} ${id}: ${question ?? reason ?? title}`),
      ),
    setAside.length > mostSetAside && `and ${setAside.length - mostSetAside} more`,
  ].filter((line) => typeof line === 'string')
}

/** What `/log` shows of an event, not yet cut or redacted. */
export function logLine(event: RunEvent): string | undefined {
  switch (event.type) {
    case 'attempt-started':
      return `▶ ${event.title} (attempt ${event.attempt}, ${event.agent})`
    case 'agent-output':
      return event.tool ? `· ${event.tool} ${event.text}` : event.text
    case 'gate-ended':
      return [event.passed ? '✓' : '✗', event.command, knownFailuresNote(event.knownFailures)].filter(Boolean).join(' ')
    case 'attempt-ended':
      return `■ ${event.cause ?? event.outcome}`
    default:
      return undefined
  }
}

function brief(text: string): string {
  return cut(oneLine(text), 200)
}
