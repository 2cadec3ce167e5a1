import {isDeepStrictEqual} from 'node:util'
import * as z from 'zod'
import {parkedPrefix} from '../model/parked-branch'
import {isSettled, type Plan, type Task, tasksOf, usedTaskIds} from '../model/plan'
import {unlessFails} from '../model/problem'
import {pathFrom} from '../system/platform/paths'
import {gitOutput} from '../system/repository'
import {lastBuild} from './last-build'
import {type Project, pathOf, trustedFiles} from './locate'
import {mergeCommand} from './merge-command'
import {PlanStore, parsePlanShape} from './plan-store'
import {standingCommits} from './standing-commits'
import {stateFile} from './state-file'

/** A branch that a run built in a worktree, with its account of the tasks that are still pending here. */
export interface WorkBranch {
  branch: string
  /** The command that merges it. */
  merge: string
  tasks: Task[]
}

export const workPrefix = 'ralph/work/'

/** The latest is last. */
const noted = stateFile('work-branches.json', z.array(z.string()), [])

export function noteWorkBranch(project: Project, branch: string): void {
  noted.write(project, [...noted.read(project).filter((other) => other !== branch), branch])
}

/** The branches of `--worktree` runs that have commits which the checkout lacks, oldest first. */
export function unmergedBranches(project: Project): string[] {
  const branches = noted.read(project)
  if (!project.repository || branches.length === 0) return []
  const ahead = branchNames(project.repository.root, '--no-merged=HEAD', 'refs/heads')
  return branches.filter((branch) => ahead.includes(branch))
}

/** `plan` is the checkout's. */
export function unmergedWork(project: Project, plan: Plan): WorkBranch[] {
  return unmergedBranches(project).flatMap((branch) => {
    const tasks = workOn(project, branch, plan)
    return tasks.length > 0 ? {branch, tasks, merge: mergeCommand(project, branch)} : []
  })
}

/** The branch on which a `--worktree` run has left the work on `taskId`, or else the latest work. */
export function branchUnderWay(project: Project, taskId?: string): string | undefined {
  const branches = unmergedBranches(project).reverse()
  if (branches.length === 0) return undefined
  const {plan} = new PlanStore(trustedFiles(project))
  const work = branches.map((branch) => ({branch, tasks: workOn(project, branch, plan)}))
  // Once its only question is answered, a branch has no task to show. Nor has one that was squashed into the checkout.
  const goesOn = (branch: string): boolean =>
    branch === lastBuild(project).branch && completedOn(project.dir, `refs/heads/${branch}`, plan).length === 0
  const found =
    work.find(({tasks}) => tasks.some(({id}) => id === taskId)) ??
    work.find(({branch, tasks}) => tasks.length > 0 || goesOn(branch))
  return found?.branch
}

/** The branch whose plan is ahead of the checkout's. After `init --local` no branch has one. */
export function planBranch(project: Project, taskId?: string): string | undefined {
  const branch = branchUnderWay(project, taskId)
  return branch && !isLocal(project) && planAt(project, `refs/heads/${branch}`) ? branch : undefined
}

function workOn(project: Project, branch: string, plan: Plan): Task[] {
  const ref = `refs/heads/${branch}`
  if (isLocal(project)) return completedOn(project.dir, ref, plan)
  return tasksAhead(planAt(project, ref) ?? {specs: []}, plan)
}

/** The tasks with which a branch's plan has come further than `plan`, the checkout's. */
export function tasksAhead(onBranch: Plan, plan: Plan): Task[] {
  const here = new Map(tasksOf(plan).map((task) => [task.id, task]))
  const used = usedTaskIds(plan)
  return tasksOf(onBranch).filter((there) => {
    const task = here.get(there.id)
    if (there.status === 'pending') return false
    if (!task) return !used.has(there.id)
    // After a squash the checkout has the same task, or has answered it since.
    const isAnswered = (task.answers?.length ?? 0) > (there.answers?.length ?? 0)
    return !isSettled(task) && !isAnswered && !isDeepStrictEqual(task, there)
  })
}

/** The unmerged branch on which a `--worktree` run has landed this task or a follow-up of it, if there is one. */
export function branchThatBuilt(project: Project, taskId: string): string | undefined {
  const idsOn = (branch: string): string[] => {
    const args = ['log', '--format=%(trailers:key=Ralph-Task,valueonly)', `HEAD..refs/heads/${branch}`, '--']
    return gitOutput(project.dir, args).split('\n')
  }
  // A branch that was merged by rebase or squash stays ahead, but then the task's commit is here too.
  const isHere = (id: string): boolean => standingCommits(project, [id]).length > 0
  const isOwn = (id: string): boolean => id === taskId || id.startsWith(`${taskId}-redo-`)
  return unmergedBranches(project).findLast((branch) => idsOn(branch).some((id) => isOwn(id) && !isHere(id)))
}

/** Whether git ignores the plan, as it does after `init --local`. */
export function isLocal(project: Project): boolean {
  if (!project.repository) return false
  const args = ['ls-files', '--others', '--ignored', '--exclude-standard', '--', pathOf(project, 'plan')]
  return gitOutput(project.repository.root, ['--literal-pathspecs', ...args]) !== ''
}

/** The user's own plan has the statuses, and the commits say where the work is. */
export function completedOn(root: string, ref: string, plan: Plan): Task[] {
  const args = ['log', '--format=%(trailers:key=Ralph-Task,valueonly)', `HEAD..${ref}`, '--']
  const ids = new Set(gitOutput(root, args).split('\n'))
  return tasksOf(plan).filter(({id, status}) => status === 'completed' && ids.has(id))
}

/** Undefined if that commit has no plan yet, or one that is not ours to judge. */
export function planAt(project: Project, revision: string): Plan | undefined {
  const text = ourFileAt(project, revision, 'plan')
  return text === undefined ? undefined : unlessFails(() => parsePlanShape({name: revision, text}))
}

export function ourFileAt(project: Project, revision: string, name: 'plan' | 'progress'): string | undefined {
  const root = project.repository?.root ?? project.dir
  const blob = `${revision}:${pathFrom(root, pathOf(project, name))}`
  return unlessFails(() => gitOutput(root, ['cat-file', '--filters', blob]).replace(/^\uFEFF/, ''))
}

export function parkedBranches({repository}: Project): Set<string> {
  return new Set(repository ? branchNames(repository.root, `refs/heads/${parkedPrefix}`) : [])
}

function branchNames(root: string, ...selection: string[]): string[] {
  const output = gitOutput(root, ['for-each-ref', '--format=%(refname:lstrip=2)', ...selection])
  return output.split('\n').filter(Boolean)
}
