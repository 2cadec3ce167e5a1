import {formatEntry} from '../model/agent-entry'
import {buildCommand} from '../model/build-flags'
import {formatDuration, formatLocalTime} from '../model/duration'
import type {EventOf, RunEvent} from '../model/events'
import {cli, count, lastLines, nthTry, oneLine, shellWord, someOf} from '../model/text'
import {totalTokens} from '../model/usage'
import {shown} from '../project/locate'
import {
  agentOutLines,
  askedHeadline,
  auditHeadline,
  gateResult,
  knownFailuresNote,
  originOf,
  questionLines,
  unmetLines,
} from '../views/event-words'
import {
  countdown,
  dotted,
  estimateLines,
  flagLines,
  outcomeWords,
  parallelismLines,
  spending,
  tally,
  toolTally,
} from './figures'
import {planChangeLines} from './plan-change-lines'
import {type Line, toned, verbatim, warningLine} from './print'

const shownOutputLines = 6

/** The lines that stay on the screen for an event. */
export function lastingLines(event: RunEvent): Line[] {
  switch (event.type) {
    case 'run-started': {
      const doing = {plan: 'Planning', build: 'Building', loop: 'Looping in'}[event.mode]
      const scope =
        event.mode === 'plan' ? `${count(event.total, 'spec')} due` : `${count(event.total - event.done, 'task')} open`
      return [
        [
          toned('strong', `${doing} ${event.project}`),
          ` with ${event.agent}${event.branch ? ` on ${event.branch}` : ''}: ${scope}`,
        ],
      ]
    }
    case 'notice':
      return [event.level === 'warning' ? warningLine(event.text) : toned('faint', event.text)]
    case 'attempt-ended':
      if (event.outcome === 'provisional')
        return [toned('faint', `↻ ${event.taskId}: passed; a fresh agent checks and improves it`)]
      return event.outcome === 'rejected'
        ? [[toned('caution', '↻ '), `${event.role ? `${event.role} of ` : ''}${event.taskId}: ${event.reason}`]]
        : []
    case 'waiting':
      return [[toned('caution', '… '), `${event.reason} ${countdown(event.agent, event.until)}.`]]
    case 'agent-out':
      return [[toned('caution', '⇄ '), event.reason], ...agentOutLines(event).map((line) => `    ${line}`)]
    case 'task-added':
      return [`+ ${named(event)}${event.source === 'user' ? '' : ` (${originOf(event).trim()})`}`]
    case 'paused':
      return [toned('caution', `Paused. \`${cli} resume\` lets the run go on.`)]
    case 'pull-request':
      return [`Pull request: ${event.url}`]
    case 'resumed':
      return ['Resumed.']
    case 'awaiting-answers':
      return [toned('caution', `Waiting for your answer to ${someOf(event.taskIds)}: ${cli} answer TASK "…"`)]
    case 'task-done': {
      const facts = dotted(
        event.commit?.slice(0, 7),
        `${event.done} of ${event.total}`,
        event.proof,
        knownFailuresNote(event.knownFailures),
      )
      return [doneLine(event, facts)]
    }
    case 'task-flagged':
      return flagLines(event.flags)
    case 'spec-audited':
      return [
        [toned('strong', '§ '), auditHeadline(event)],
        ...unmetLines(event).map((line) => toned('caution', `    ${line}`)),
      ]
    case 'spec-planned':
      return [doneLine(event, count(event.tasks, 'task')), ...(event.changes ? planChangeLines(event.changes) : [])]
    case 'planner-asked':
      return [
        '',
        [toned('caution', '? '), `${askedHeadline(event)}.`],
        ...event.questions.flatMap((asked) =>
          questionLines(asked).map((line, index) => (index === 0 ? `  - ${line}` : toned('faint', `    ${line}`))),
        ),
      ]
    case 'task-blocked':
      return [
        verbatim([toned('caution', '■ '), `${named(event)}: blocked`]),
        ...setAsideLines(event.taskId, event.reason, event.branch, event.isQuestion, event.retry),
      ]
    case 'task-failed':
      return [
        verbatim([toned('bad', '✗ '), `${named(event)}: failed`]),
        ...reasonLines(event.reason),
        ...evidenceLines(event.output && lastLines(event.output, shownOutputLines), event.outputFile),
        ...(event.replanning
          ? ['    It goes to the planner.']
          : setAsideLines(event.taskId, null, event.branch, false, event.retry)),
      ]
    case 'task-replanned':
      return event.parts.length > 0
        ? [
            [
              toned('caution', '↳ '),
              `${named(event)}: the planner replaced it with ${count(event.parts.length, 'task')}`,
            ],
            ...event.parts.map((part) => `    + ${named(part)}`),
          ]
        : [
            [toned('bad', '✗ '), `${named(event)}: the planner left it failed`],
            ...setAsideLines(event.taskId, event.reason ?? null, event.branch, false, event.retry),
          ]
    case 'task-parked':
      return [
        [
          toned('caution', '■ '),
          `${named(event)}: its work is parked on ${event.branch}, and the next run puts it back`,
        ],
      ]
    case 'run-ended':
      return summaryLines(event)
    default:
      return []
  }
}

/** What a live view shows in passing, as lines for a pipe or for `--verbose`. */
export function passingLines(event: RunEvent): Line[] {
  switch (event.type) {
    case 'attempt-started':
      return [verbatim(`▶ ${named(event)} (${tryOf(event)})`)]
    case 'gate-ended':
      return [
        verbatim(toned('faint', `  gate ${gateResult(event)}: ${event.command} (${formatDuration(event.durationMs)})`)),
      ]
    default:
      return []
  }
}

export function outputLines({kind, tool, text}: EventOf<'agent-output'>): Line[] {
  if (kind === 'tool') return [verbatim([toned('strong', `  > ${tool} `), oneLine(text)])]
  return text.split('\n').map((line) => verbatim(kind === 'stderr' ? toned('faint', `  ! ${line}`) : `  │ ${line}`))
}

export function setAsideLines(
  taskId: string,
  reason: string | null,
  branch: string | null | undefined,
  isQuestion = false,
  retry: string = buildCommand([], `--task=${taskId}`),
): Line[] {
  const id = shellWord(taskId)
  const resume = isQuestion ? `To answer: ${cli} answer ${id} "…"` : branch && `To carry on: ${retry}`
  // A line each, so that the command fits a narrow terminal.
  const advice = [branch && `Its work is on ${branch}.`, resume].filter(Boolean)
  return [...reasonLines(reason), ...advice.map((line) => toned('faint', `    ${line}`))]
}

function reasonLines(reason: string | null): Line[] {
  return (reason?.split('\n') ?? []).map((line) => verbatim(`    ${line}`))
}

export function evidenceLines(output?: string | null, file?: string | null): Line[] {
  if (!output) return []
  const lines = [...output.split('\n').map((line) => `│ ${line}`), ...(file ? [`All of it: ${shown(file)}`] : [])]
  return lines.map((line) => verbatim(toned('faint', `    ${line}`)))
}

export function tryOf({attempt, maxAttempts, agent, model, role}: EventOf<'attempt-started'>): string {
  return `${role ?? nthTry(attempt, maxAttempts)}, ${formatEntry({agent, model})}`
}

function doneLine(task: {taskId: string; title: string}, facts: string): Line {
  return [toned('good', '✓ '), ...verbatim(named(task)), toned('faint', `  ${facts}`)]
}

function named({taskId, title}: {taskId: string; title: string}): string {
  return `${taskId}  ${oneLine(title)}`
}

function summaryLines(event: EventOf<'run-ended'>): Line[] {
  const {exitCode, message, nextStep, counts, durationMs, usage, cutOffAttempts} = event
  return [
    '',
    toned(exitCode === 0 ? 'good' : 'caution', message),
    dotted(tally(counts), spending(durationMs, totalTokens(usage), usage.costUsd, usage.costIsEstimate)),
    ...(cutOffAttempts ? [`Not counted: ${count(cutOffAttempts, 'attempt')} cut off, at unknown cost.`] : []),
    ...parallelismLines(event.parallelism),
    ...estimateLines(event.estimate),
    ...(nextStep ? [`Next: ${nextStep}`] : []),
  ]
}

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
