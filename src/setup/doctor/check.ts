import type {Finding} from '../../model/diagnosis'
import type {Plan} from '../../model/plan'
import {asProblem} from '../../model/problem'
import type {LoadedConfig} from '../../project/config'
import type {ExecContext} from '../../sandbox/exec-context'

/** What the checks look at. */
export interface DoctorContext extends ExecContext {
  /** Missing if the config is broken, and `config` then holds the defaults. */
  loaded?: LoadedConfig
  plan?: Plan
  /** Why the working tree must be left alone, if it must. */
  treeIsBusy?: string
  deep: boolean
}

export type Result = Omit<Finding, 'check'>

/** A Problem that it throws becomes an error, with the Problem's next step as the fix. */
export type Check = (context: DoctorContext) => Result[] | Promise<Result[]>

export function ok(message: string): Result {
  return {level: 'ok', message, fix: null}
}

export function skipped(why: string): Result {
  return {level: 'skipped', message: `Not checked: ${why}.`, fix: null}
}

export function warning(message: string, fix: string): Result {
  return {level: 'warning', message, fix}
}

/** Throws a bug on. */
export function fromError(error: unknown, level: Result['level'] = 'error'): Result {
  const problem = asProblem(error)
  if (!problem) throw error
  return {level, message: problem.message, fix: problem.nextStep}
}

export const configIsBroken = skipped('the config cannot be read')
