import {findTask, type Plan, statusOfSpec} from '../model/plan'
import {gitOutput} from '../system/repository'
import {type Project, trustedFiles} from './locate'
import {PlanStore} from './plan-store'
import {readRecoveryRecord} from './recovery-record'

export const nonceTrailer = 'Ralph-Nonce'

/** Git's arguments to list a task's commit, if it has been made. */
export function listLanding({branch, base}: {branch: string; base: string}, nonce: string): string[] {
  return ['rev-list', `--grep=^${nonceTrailer}: ${nonce}$`, `${base}..refs/heads/${branch}`, '--']
}

/** The plan for those who only look. A task is marked just before its commit, and is not completed until that is made. */
export function landedPlan(project: Project): Plan {
  const {plan} = new PlanStore(trustedFiles(project))
  const state = readRecoveryRecord(project)?.checkpoint
  const placed = state?.task && state.phase !== 'idle' ? findTask(plan, state.task.id) : undefined
  if (!state?.task || placed?.task.status !== 'completed' || placed.task.completedBy) return plan
  const [command = '', ...rest] = listLanding(state, state.task.nonce)
  // The user may have deleted the branch since a crash.
  if (gitOutput(project.dir, [command, '--ignore-missing', ...rest]) !== '') return plan
  Object.assign(placed.task, {status: 'pending', completedAt: undefined, tamperFlags: undefined})
  placed.spec.status = statusOfSpec(placed.spec)
  return plan
}
