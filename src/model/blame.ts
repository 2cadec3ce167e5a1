import {type Objection, type Outcome, rejected, type Setback} from './outcome'

/** An error that names neither its end nor something for a person to mend. It may be the provider's, or this task's. */
export type OpenError = Extract<Setback, {kind: 'errored' | 'limited'}>

/**
 * How many attempts in a row must end so before a probe is sent. What reads like a limit gets some ten minutes, because
 * a tiny prompt often slips through an overload or a rate limit that a real one meets.
 */
const attemptsBeforeProbe = {errored: 3, limited: 8}

export function isOpenError(outcome: {kind: string; reset?: unknown}): outcome is OpenError {
  return outcome.kind === 'errored' || (outcome.kind === 'limited' && !outcome.reset)
}

/** `inARow` counts one agent's open errors on one job, this one included. */
export function needsProbe({kind}: OpenError, inARow: number): boolean {
  return inARow >= attemptsBeforeProbe[kind]
}

/** Whose fault a persistent error is, going by how the probe ended. */
export function blame(error: OpenError, probed: Outcome): Objection {
  switch (probed.kind) {
    case 'verified':
      return rejected('crash', `${error.reason} It answers a test prompt, so the cause lies in this work.`)
    case 'limited':
    case 'unavailable':
    case 'interrupted':
      return probed
    default:
      return {kind: 'limited', reason: `${error.reason} It fails on a tiny test prompt too.`}
  }
}
