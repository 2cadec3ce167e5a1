import {formatEntry} from '../model/agent-entry'
import type {EventOf, RunEvent} from '../model/events'
import {printable} from '../model/text'

/** A reviewer's word on a task's last try. */
export interface Review {
  verdict: 'approved' | 'objected' | 'none'
  agent: string
  text: string | null
}

/** What was said of a task's last try. `events` are that task's, oldest first. */
export function saidIn(events: readonly RunEvent[]): {account: string | null; review: Review | null} {
  const lastTry = events.findLastIndex((event) => event.type === 'attempt-started' && !event.role)
  let account: string | null = null
  let review: Review | null = null
  let agent = ''
  for (const event of events.slice(Math.max(0, lastTry))) {
    if (event.type === 'attempt-started' && event.role === 'review') agent = formatEntry(event)
    if (event.type === 'attempt-ended' && event.role === 'review')
      review = {verdict: verdictOf(event), agent, text: event.reason ?? null}
    if (event.type === 'task-done' || event.type === 'task-failed') account = printable(event.account ?? '') || null
    if (event.type === 'task-done' && event.approval) review = {verdict: 'approved', agent, text: event.approval}
  }
  return {account, review}
}

function verdictOf({outcome}: EventOf<'attempt-ended'>): Review['verdict'] {
  if (outcome === 'verified') return 'approved'
  return outcome === 'blocked' || outcome === 'question' ? 'objected' : 'none'
}

export function reviewHeadline({verdict, agent}: Review): string {
  return `The reviewer (${agent}) ${verdict === 'none' ? 'gave no verdict' : verdict}`
}

/** What a task's builders decided in place of asking. Every try counts, since each builds on the one before. */
export function assumedIn(events: readonly RunEvent[]): string[] {
  const stated = events.flatMap((event) => (event.type === 'attempt-ended' && !event.role && event.assumptions) || [])
  return [...new Set(stated.map(printable))]
}
