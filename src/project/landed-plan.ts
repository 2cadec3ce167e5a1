import {findTask, type Plan, statusOfSpec} from '../model/plan'
import {unlessFails} from '../model/problem'
import {gitOutput} from '../system/repository'
import {branchPlan} from './branch-plan'
import {type Project, pathOf, trustedFiles} from './locate'
import {parseCache} from './parse-cache'
import {PlanStore} from './plan-store'
import {readRecoveryRecord} from './recovery-record'
import {readUserFile} from './user-file'
import {planBranch} from './work-branches'

export const nonceTrailer = 'Ralph-Nonce'
const parsedPlan = parseCache<Plan>()

/** Git's arguments to list a task's commit, if it has been made. */
export function listLanding({branch, base}: {branch: string; base: string}, nonce: string): string[] {
  return ['rev-list', `--grep=^${nonceTrailer}: ${nonce}$`, `${base}..refs/heads/${branch}`, '--']
}

/** The plan for those who only look. After a `--worktree` run it is that of the run's branch, until that is merged. */
export function landedPlan(project: Project): Plan {
  const plan = checkoutsPlan(project)
  // While a run has copies, those are its own plan, wherever it builds.
  const branch = trustedFiles(project) === project ? planBranch(project) : undefined
  return (branch && unlessFails(() => branchPlan(project, branch, plan))) || plan
}

/** A task is marked just before its commit, and is not completed until that is made. */
export function checkoutsPlan(project: Project): Plan {
  const plan = ownCopyOfPlan(trustedFiles(project))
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

function ownCopyOfPlan(project: Project): Plan {
  const file = pathOf(project, 'plan')
  const text = readUserFile(file) ?? ''
  return structuredClone(parsedPlan(file, text, () => new PlanStore(project, undefined, text).plan))
}
