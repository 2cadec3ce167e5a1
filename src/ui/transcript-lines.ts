import {formatDuration, formatLocalTime} from '../model/duration'
import type {EventOf, RunEvent} from '../model/events'
import {oneLine} from '../model/text'
import {evidenceLines, lastingLines, outputLines, passingLines, tryOf} from './event-lines'
import {dotted, outcomeWords, toolTally} from './figures'
import {type Line, toned} from './print'

/** An event as part of the story of what the agent said and did. */
export function transcriptLines(event: RunEvent): Line[] {
  switch (event.type) {
    case 'run-started':
      return [...lastingLines(event), toned('faint', `Run ${event.runId}`)]
    case 'attempt-started':
      return ['', attemptHeading(event)]
    case 'agent-output':
      return outputLines(event)
    case 'attempt-ended': {
      const outcome = outcomeWords(event.cause ?? event.outcome)
      const facts = dotted(outcome, formatDuration(event.durationMs), toolTally(event.tools))
      return [toned('faint', `  ${facts}`), ...lastingLines(event), ...evidenceLines(event.output, event.outputFile)]
    }
    default:
      return [...passingLines(event), ...lastingLines(event)]
  }
}

export function attemptHeading(event: EventOf<'attempt-started'>): Line {
  return [
    toned('strong', `▶ ${event.taskId}  ${oneLine(event.title)}`),
    toned('faint', `  ${dotted(tryOf(event), formatLocalTime(Date.parse(event.at)))}`),
  ]
}
