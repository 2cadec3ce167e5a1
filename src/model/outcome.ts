import type {Signal} from './markers'

/** Why a try failed. `summary` is one line for people; `detail` is what the next prompt quotes. */
export interface Cause {
  kind: 'gate' | 'hook' | 'no-signal' | 'no-change' | 'crash' | 'timeout' | 'context' | 'invalid-plan' | 'tree'
  summary: string
  detail?: string
}

export type Outcome =
  | {kind: 'verified'}
  | {kind: 'rejected'; cause: Cause}
  | Exclude<Signal, {kind: 'done'}>
  | {kind: 'unavailable'; reason: string; nextStep: string}
  | {kind: 'interrupted'}

export type Step =
  | {kind: 'complete'}
  | {kind: 'retry'; cause: Cause}
  | {kind: 'fail'; cause: Cause}
  | {kind: 'block'; reason: string; isQuestion: boolean}
  | {kind: 'give-up-agent'; reason: string; nextStep: string}
  | {kind: 'leave'}

export function rejected(kind: Cause['kind'], summary: string, detail?: string): Outcome {
  return {kind: 'rejected', cause: {kind, summary, detail}}
}

/** The outcome table. `triesLeft` does not count the try that gave this outcome. */
export function decide(outcome: Outcome, triesLeft: number): Step {
  switch (outcome.kind) {
    case 'verified':
      return {kind: 'complete'}
    case 'rejected':
      return {kind: triesLeft > 0 ? 'retry' : 'fail', cause: outcome.cause}
    case 'blocked':
    case 'question':
      return {kind: 'block', reason: outcome.reason, isQuestion: outcome.kind === 'question'}
    case 'unavailable':
      return {kind: 'give-up-agent', reason: outcome.reason, nextStep: outcome.nextStep}
    case 'interrupted':
      return {kind: 'leave'}
  }
}

export function reasonOf(outcome: Outcome): string | undefined {
  if (outcome.kind === 'rejected') return outcome.cause.summary
  return 'reason' in outcome ? outcome.reason : undefined
}
