import {type ExitCode, exitCodes, type RunEnd} from './run-end'

/** Something the user can mend. Any other error is a bug of ours, or the machine failing. */
export class Problem extends Error {
  constructor(
    message: string,
    readonly nextStep: string,
    readonly exitCode: ExitCode = exitCodes.badInput,
  ) {
    super(message)
  }
}

/** A Problem that is met while no tree holds a task's work, so that the run can end in good order. */
export class Refusal extends Problem {}

/** There is no spec or task yet, which to a scheduled run is no trouble. */
export class NoWork extends Problem {}

/** For `catch`: turns a Refusal into the end of a run, and throws any other error on. */
export function endOnRefusal(error: unknown): RunEnd {
  if (!(error instanceof Refusal)) throw error
  return {reason: 'refused', message: error.message, nextStep: error.nextStep}
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** For a step whose failure says only that there is nothing to be had. */
export function unlessFails<Result>(step: () => Result): Result | undefined {
  try {
    return step()
  } catch {
    return undefined
  }
}

/** The `code` of a system error, such as ENOENT. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined
}

/** A failed system call is the machine's doing, so it is explained and not shown as a bug. */
export function asProblem(error: unknown): Problem | undefined {
  if (error instanceof Problem) return error
  if (!(error instanceof Error && 'syscall' in error)) return undefined
  const full = ['ENOSPC', 'EDQUOT'].includes(codeOf(error) ?? '')
  const nextStep = full ? 'Free some disk space' : 'Check that the path exists and that you may write to it'
  return new Problem(error.message, `${nextStep}, then run the command again.`, exitCodes.fault)
}
