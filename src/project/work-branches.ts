import {join} from 'node:path'
import * as z from 'zod'
import {parkedPrefix} from '../model/parked-branch'
import {isSettled, type Plan, type Task, tasksOf} from '../model/plan'
import {unlessFails} from '../model/problem'
import {shellWord} from '../model/text'
import {pathFrom} from '../system/platform/paths'
import {gitOutput} from '../system/repository'
import {initEdits} from './init-edits'
import {type Project, pathOf, shown} from './locate'
import {parsePlanShape} from './plan-store'
import {stateFile} from './state-file'

/** A branch that a run built in a worktree, with its account of the tasks that are still pending here. */
export interface WorkBranch {
  branch: string
  /** The command that merges it. */
  merge: string
  tasks: Task[]
}

const noted = stateFile('work-branches.json', z.array(z.string()), [])

export function noteWorkBranch(project: Project, branch: string): void {
  noted.write(project, [...new Set([...noted.read(project), branch])])
}

export function unmergedWork(project: Project, plan: Plan): WorkBranch[] {
  const {repository} = project
  const branches = noted.read(project)
  if (!repository || branches.length === 0) return []
  const open = new Set(tasksOf(plan).flatMap((task) => (isSettled(task) ? [] : task.id)))
  const file = pathFrom(repository.root, pathOf(project, 'plan'))
  const ahead = branchNames(repository.root, '--no-merged=HEAD', 'refs/heads')
  return branches
    .filter((branch) => ahead.includes(branch))
    .flatMap((branch) => {
      const ref = `refs/heads/${branch}`
      const tasks = isLocal(project)
        ? completedOn(repository.root, ref, plan)
        : tasksOn(repository.root, `${ref}:${file}`).filter(({id, status}) => open.has(id) && status !== 'pending')
      return tasks.length > 0 ? {branch, tasks, merge: mergeCommand(project, branch)} : []
    })
}

/** Whether git ignores the plan, as it does after `init --local`. */
export function isLocal(project: Project): boolean {
  if (!project.repository) return false
  const args = ['ls-files', '--others', '--ignored', '--exclude-standard', '--', pathOf(project, 'plan')]
  return gitOutput(project.repository.root, ['--literal-pathspecs', ...args]) !== ''
}

/** The user's own plan has the statuses, and the commits say where the work is. */
function completedOn(root: string, ref: string, plan: Plan): Task[] {
  const args = ['log', '--format=%(trailers:key=Ralph-Task,valueonly)', `HEAD..${ref}`, '--']
  const ids = new Set(gitOutput(root, args).split('\n'))
  return tasksOf(plan).filter(({id, status}) => status === 'completed' && ids.has(id))
}

function tasksOn(root: string, blob: string): Task[] {
  // The branch may have no plan yet, or one that is not ours to judge.
  const plan = unlessFails(() => parsePlanShape({name: blob, text: gitOutput(root, ['cat-file', 'blob', blob]).trim()}))
  return plan ? tasksOf(plan) : []
}

/** Our files came along uncommitted, and git refuses to merge over those. The branch has them, and the stash keeps them too. */
export function mergeCommand(project: Project, branch: string): string {
  const {dir, home, repository} = project
  const ours = [home, ...initEdits(project).map((path) => join(repository?.root ?? dir, path))]
  const inTheWay = ours.filter(
    (path) => gitOutput(dir, ['--no-optional-locks', 'status', '--porcelain', '--', path]) !== '',
  )
  const stash =
    inTheWay.length > 0 ? `git stash -u -- ${inTheWay.map((path) => shellWord(shown(path))).join(' ')} && ` : ''
  return `${stash}git merge ${shellWord(branch)}`
}

export function parkedBranches({repository}: Project): Set<string> {
  return new Set(repository ? branchNames(repository.root, `refs/heads/${parkedPrefix}`) : [])
}

function branchNames(root: string, ...selection: string[]): string[] {
  const output = gitOutput(root, ['for-each-ref', '--format=%(refname:lstrip=2)', ...selection])
  return output.split('\n').filter(Boolean)
}
