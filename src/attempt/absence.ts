import type {Config} from '../model/config'
import {formatDuration, formatLocalTime} from '../model/duration'
import type {Outage} from '../model/outcome'
import type {RunEnd} from '../model/run-end'
import type {Hold} from './allowances'

/** An agent is out, and why. */
export interface Absence {
  setback: Outage | Hold
  /** Infinite for an agent that will not be back in this run. */
  until: number
  since: number
  strikes: number
  /** What the user has been told of it. */
  told?: 'out' | 'waiting'
}

/** Those that a run may wait for come first. */
export function bySoonest(a: Absence, b: Absence): number {
  const rank = ({setback}: Absence): number => ['quota', 'unavailable'].indexOf(setback.kind)
  return rank(a) - rank(b) || Math.sign(a.until - b.until) || 0
}

/** Why the run ends, if it does, when this is the agent that would be back first. */
export function whyNotWait(
  {setback, until, since}: Absence,
  {maxWait}: Config['limits'],
  deadline: number,
): RunEnd | undefined {
  if (setback.kind === 'unavailable')
    return {reason: 'agent-unavailable', message: setback.reason, nextStep: setback.nextStep}
  const stated = setback.kind === 'limited' ? setback.reset && until : setback.until
  const time = stated && Number.isFinite(stated) && formatLocalTime(stated)
  const comeBack = `Come back ${time ? `after ${time}` : 'later'} and run the same command`
  if (setback.kind === 'quota')
    return {
      reason: 'max-quota',
      message: `${setback.reason} ${time ? `It resets at ${time}.` : 'It has not said when that resets.'}`,
      nextStep: `${comeBack}, raise --max-quota, or add a --fallback agent.`,
    }
  const giveUp = (why: string): RunEnd => ({
    reason: 'usage-limit',
    message: `${setback.reason} Waiting that out would ${why}.`,
    nextStep: `${comeBack}, or add a --fallback agent.`,
  })
  if (until > deadline) return giveUp(`go past ${formatLocalTime(deadline)} (--until)`)
  return until - since > maxWait ? giveUp(`take more than limits.maxWait (${formatDuration(maxWait)})`) : undefined
}
