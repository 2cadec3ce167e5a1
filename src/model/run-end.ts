import type {Estimate} from './estimate'
import type {Parallelism} from './parallelism'
import {someOf} from './text'

export const exitCodes = {done: 0, fault: 1, badInput: 2, stuck: 3, capped: 4, noAgent: 5, stopped: 130} as const
export type ExitCode = (typeof exitCodes)[keyof typeof exitCodes]

/** Every way a run can end. The keys are the public `endReason` values. */
export const exitCodeOf = {
  done: exitCodes.done,
  error: exitCodes.fault,
  refused: exitCodes.badInput,
  stuck: exitCodes.stuck,
  'red-gates': exitCodes.stuck,
  'cannot-park': exitCodes.stuck,
  'max-iterations': exitCodes.capped,
  'max-time': exitCodes.capped,
  until: exitCodes.capped,
  'max-quota': exitCodes.capped,
  'max-cost': exitCodes.capped,
  'max-tokens': exitCodes.capped,
  'consecutive-failures': exitCodes.capped,
  'no-progress': exitCodes.capped,
  'usage-limit': exitCodes.capped,
  'agent-unavailable': exitCodes.noAgent,
  stopped: exitCodes.stopped,
} as const satisfies Record<string, ExitCode>

export interface RunEnd {
  reason: keyof typeof exitCodeOf
  message: string
  nextStep?: string
  /** Of the plan that a planning run leaves. */
  parallelism?: Parallelism
  estimate?: Estimate
}

export const stoppedByUser: RunEnd = {
  reason: 'stopped',
  message: 'Stopped.',
  nextStep: 'Run the same command again to carry on.',
}

export function cannotPark(whose: string, stranded: readonly string[]): RunEnd {
  const message = `The work of ${whose} in the submodule ${someOf(stranded)} cannot be parked, so it stays where it is.`
  return {reason: 'cannot-park', message, nextStep: 'Commit or undo it, then run the command again.'}
}
