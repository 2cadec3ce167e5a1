import {formatLocalTime} from '../model/duration'
import type {EventOf} from '../model/events'
import type {Proof} from '../model/proof'
import {cli, count, cut, oneLine} from '../model/text'

export function knownFailuresNote(knownFailures: number | undefined): string | undefined {
  return knownFailures ? `with ${count(knownFailures, 'known failure')}` : undefined
}

export function proofNote(proof: Proof): string {
  return `${proof}: its verify ${proof === 'proven' ? 'fails without the work' : 'passes without the work too'}`
}

export function gateResult({passed, knownFailures}: {passed: boolean; knownFailures?: number}): string {
  return [passed ? 'passed' : 'failed', knownFailuresNote(knownFailures)].filter(Boolean).join(' ')
}

type Audited = EventOf<'spec-audited'>

export function auditHeadline({specId, criteria}: Audited): string {
  const met = criteria.filter(({verdict}) => verdict === 'met').length
  return `audit of ${specId}: ${met} of ${count(criteria.length, 'criterion', 'criteria')} met, in a model's judgement`
}

export function unmetLines({criteria}: Audited): string[] {
  return criteria.flatMap(({verdict, criterion}) => (verdict === 'met' ? [] : `${verdict}: ${criterion}`))
}

/** A question of the planner's, with the command that settles it. */
export function questionLines({id, question, assumption}: EventOf<'planner-asked'>['questions'][number]): string[] {
  return [
    cut(oneLine(question), 1000),
    ...(assumption ? [`Assumed: ${cut(oneLine(assumption), 500)}`] : []),
    `To answer: ${cli} answer ${id} "…"`,
  ]
}

export function askedHeadline({specId, questions}: EventOf<'planner-asked'>): string {
  return `${count(questions.length, 'question')} about ${specId}. Unless you answer, the planner's assumptions are built`
}

/** Who added a task, if it was not the user. */
export function originOf({source}: EventOf<'task-added'>): string {
  return {user: '', steering: ' from STEERING.md', audit: ' by the audit'}[source]
}

/** What follows from an agent being out, for the terminal and the phone alike. */
export function agentOutLines({agent, until, successor, nextStep}: EventOf<'agent-out'>): string[] {
  return [
    successor && `${successor} carries on.`,
    until && `${agent} returns after ${formatLocalTime(Date.parse(until))}.`,
    nextStep,
  ].filter((line): line is string => Boolean(line))
}
