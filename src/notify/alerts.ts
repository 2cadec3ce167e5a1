import type {telegramEvents} from '../model/config'
import {formatDuration, formatLocalTime} from '../model/duration'
import type {AgentMode, EventOf, RunEvent} from '../model/events'
import {exitCodes} from '../model/run-end'
import {cli, count, cut, oneLine, printable, shellWord, someOf} from '../model/text'
import {formatCost, formatTokens, totalTokens} from '../model/usage'
import {
  agentOutLines,
  askedHeadline,
  auditHeadline,
  knownFailuresNote,
  originOf,
  questionLines,
  unmetLines,
} from '../views/event-words'

export const longestMessage = 4096
const longestReason = 3000
const longestAccount = 700
const shortestInDigest = 160

/** Plain text, so nothing needs escaping. The first line is what a lock screen shows. */
export interface Message {
  /** An alert's name in the `events` filter. */
  kind?: (typeof telegramEvents)[number]
  text: string
  rings: boolean
  /** For what takes more than sending `text`, which is still what a digest holds of it. */
  deliver?: (signal: AbortSignal) => Promise<unknown>
}

export type Alert = Message & Required<Pick<Message, 'kind'>>

export type SetAsideEvent = EventOf<'task-blocked' | 'task-failed' | 'task-replanned'>

/** Whether it leaves a task for the user to retry, skip or answer. */
export function leavesTaskToUser(event: RunEvent): event is SetAsideEvent {
  if (event.type === 'task-failed') return !event.replanning
  return event.type === 'task-blocked' || (event.type === 'task-replanned' && event.parts.length === 0)
}

export function alertFor(
  event: RunEvent,
  {projectName, mode}: {projectName: string; mode: AgentMode},
): Alert | undefined {
  const alert = (kind: Alert['kind'], icon: string, lines: (string | undefined)[], rings = false): Alert => ({
    kind,
    text: headed(icon, projectName, lines.filter(Boolean).join('\n')),
    rings,
  })
  switch (event.type) {
    case 'run-started':
      return alert(event.type, '▶️', startLines(event))
    case 'task-done':
      return alert(event.type, '✅', [
        `${event.done} of ${event.total} done: ${brief(event.title)}`,
        knownFailuresNote(event.knownFailures),
        ...accountLines(event, longestAccount),
      ])
    case 'task-flagged':
      return alert(event.type, '🚩', [
        `landed, but flagged: ${brief(event.title)}`,
        ...event.flags,
        event.commit && `git show ${event.commit.slice(0, 7)}`,
      ])
    case 'spec-audited':
      return alert(event.type, '🔎', [auditHeadline(event), ...unmetLines(event)])
    case 'spec-planned':
      return alert('task-done', '📝', [
        `${event.done} of ${event.total} planned: ${brief(event.title)}`,
        count(event.tasks, 'task'),
      ])
    case 'planner-asked':
      return alert('task-blocked', '❓', askedLines(event), true)
    case 'task-blocked':
      return event.isQuestion
        ? alert(event.type, '❓', setAsideLines('question about', event, mode), true)
        : alert(event.type, '🚧', setAsideLines('blocked:', event, mode), true)
    case 'task-failed':
      return event.replanning
        ? alert(event.type, '❌', [`failed, and goes to the planner: ${brief(event.title)}`, brief(event.reason)])
        : alert(event.type, '❌', setAsideLines('failed:', event, mode), true)
    case 'task-replanned':
      return event.parts.length > 0
        ? alert('task-failed', '✂️', replacedLines(event))
        : alert('task-failed', '❌', setAsideLines('the planner left it failed:', event, mode), true)
    case 'waiting': {
      const restart = formatLocalTime(Date.parse(event.until))
      return event.again
        ? undefined
        : alert(event.type, '⏳', [`waiting for ${event.agent} until ${restart}`, event.reason])
    }
    case 'awaiting-answers':
      return alert('waiting', '⏳', [`waiting for your answer to ${someOf(event.taskIds)}`])
    case 'task-added': {
      // An agent could have written to that file too, so the user must see what it said.
      const isSteering = event.source === 'steering'
      const heading = `task ${event.taskId} added${originOf(event)}`
      return alert(event.type, '➕', [heading, event.text], isSteering)
    }
    case 'agent-out':
      return alert(event.type, '🔁', [event.reason, ...agentOutLines(event)], event.nextStep !== undefined)
    case 'notice':
      return event.urgent ? alert('warning', '⚠️', [event.text], true) : undefined
    case 'pull-request':
      return alert(event.type, '🔗', ['pull request', event.url])
    case 'run-ended':
      if (event.exitCode === exitCodes.done) return alert(event.type, '🏁', endLines('finished', event, mode))
      if (event.exitCode === exitCodes.stopped) return alert(event.type, '⏹️', endLines('stopped', event, mode))
      return alert(event.type, '⚠️', endLines('needs you', event, mode), true)
    default:
      return undefined
  }
}

/** One chat may serve several projects, so every message names its own. */
export function headed(icon: string, projectName: string, text: string): string {
  return cut(printable(`${icon} ${cut(oneLine(projectName), 60)}: ${text}`), longestMessage)
}

/** What matters most of `alerts` as one message, for when there is no time to send each. */
export function digestOf(alerts: readonly Message[]): Message | undefined {
  const vital = alerts.filter(isVital)
  const last = vital.pop()
  if (!last || vital.length === 0) return last
  const ending = cut(last.text, longestMessage / 4)
  const room = longestMessage - ending.length - shortestInDigest
  const share = Math.max(shortestInDigest, Math.floor(room / vital.length))
  const texts = vital.slice(0, Math.floor(room / share)).map(({text}) => cut(text, share - 2))
  if (texts.length < vital.length) texts.push(`And ${vital.length - texts.length} more: see ${cli} status`)
  return {kind: last.kind, text: [...texts, ending].join('\n\n'), rings: true}
}

export function isVital(alert: Message): boolean {
  return alert.rings || ['run-ended', 'pull-request', 'task-flagged'].includes(alert.kind ?? '')
}

export function brief(text: string): string {
  return cut(oneLine(text), 200)
}

/** The agent's words are labelled and on one line, so that they cannot pass for ours. */
export function accountLines({account, approval}: EventOf<'task-done'>, most: number): string[] {
  const short = (text: string): string => cut(oneLine(text), most)
  return [
    ...(account ? [`The agent says: ${short(account)}`] : []),
    ...(approval === undefined ? [] : [`The reviewer approved${approval ? `: ${short(approval)}` : '.'}`]),
  ]
}

function startLines({mode, agent, branch, done, total}: EventOf<'run-started'>): string[] {
  const work = mode === 'plan' ? `${count(total - done, 'spec')} to plan` : `${done} of ${count(total, 'task')} done`
  return [`${mode} started, ${work}`, `With ${agent}${branch ? ` on ${branch}` : ''}`]
}

function replacedLines({title, parts}: EventOf<'task-replanned'>): string[] {
  return [
    `failed, and the planner replaced it with ${count(parts.length, 'task')}: ${brief(title)}`,
    ...parts.map((part) => `${part.taskId}: ${brief(part.title)}`),
  ]
}

/** Whole questions only, so that no command is cut in half. */
function askedLines(event: EventOf<'planner-asked'>): string[] {
  let room = longestReason
  const shown = event.questions
    .map((asked) => `\n${questionLines(asked).join('\n')}`)
    .filter((text) => {
      room -= text.length
      return room >= 0
    })
  const rest = event.questions.length - shown.length
  return [askedHeadline(event), ...shown, rest > 0 ? `\nAnd ${rest} more: see ${cli} plan` : '']
}

function setAsideLines(what: string, event: SetAsideEvent, mode: AgentMode): string[] {
  const id = shellWord(event.taskId)
  const retry = `To try again: ${event.retry ?? `${cli} ${mode === 'plan' ? `plan --spec ${id}` : `build --retry --task ${id}`}`}`
  const takesAnswer = mode === 'build' && event.type === 'task-blocked' && event.isQuestion
  return [
    `${what} ${mode === 'plan' ? 'the plan for ' : ''}${brief(event.title)}`,
    cut(printable(event.reason ?? '').trim(), longestReason),
    event.branch ? `Its work is on ${event.branch}` : '',
    takesAnswer ? `To answer: ${cli} answer ${id} "…"` : retry,
  ]
}

function endLines(how: string, event: EventOf<'run-ended'>, mode: AgentMode): (string | undefined)[] {
  const {counts, usage} = event
  const neverBegan = event.reason === 'refused' && counts.total === 0 && event.durationMs === 0
  if (neverBegan) return [cut(event.message, longestReason), event.nextStep]
  const others = {
    blocked: counts.blocked,
    failed: counts.failed,
    skipped: counts.skipped,
    left: counts.pending + counts.inProgress,
  }
  const tally = [
    `${counts.completed} of ${count(counts.total, 'task')} done`,
    ...Object.entries(others).flatMap(([name, amount]) => (amount > 0 ? `${amount} ${name}` : [])),
  ]
  const spent = [formatDuration(event.durationMs)]
  if (usage.costUsd !== null) spent.push(formatCost(usage.costUsd, usage.costIsEstimate))
  else if (totalTokens(usage) > 0) spent.push(formatTokens(totalTokens(usage)))
  return [
    `${mode} ${how}, ${mode === 'plan' ? `${count(counts.total, 'task')} in the plan` : tally.join(', ')}`,
    spent.join(' · '),
    cut(event.message, longestReason),
    event.nextStep,
  ]
}
