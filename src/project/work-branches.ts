import {join} from 'node:path'
import * as z from 'zod'
import {isSettled, type Plan, type Task, tasksOf} from '../model/plan'
import {shellWord} from '../model/text'
import {readRecord, writeWhole} from '../system/files'
import {pathFrom} from '../system/platform/paths'
import {gitOutput} from '../system/repository'
import {type Project, pathOf, shown} from './locate'
import {parsePlanShape} from './plan-store'

/** A branch that a run built in a worktree, with its account of the tasks that are still pending here. */
export interface WorkBranch {
  branch: string
  /** The command that merges it. */
  merge: string
  tasks: Task[]
}

export function noteWorkBranch(project: Project, branch: string): void {
  writeWhole(listFile(project), JSON.stringify([...new Set([...noted(project), branch])]))
}

export function unmergedWork(project: Project, plan: Plan): WorkBranch[] {
  const {repository} = project
  if (!repository || noted(project).length === 0) return []
  const open = new Set(tasksOf(plan).flatMap((task) => (isSettled(task) ? [] : task.id)))
  const file = pathFrom(repository.root, pathOf(project, 'plan'))
  const ahead = gitOutput(repository.root, [
    'for-each-ref',
    '--no-merged=HEAD',
    '--format=%(refname:lstrip=2)',
    'refs/heads',
  ]).split('\n')
  return noted(project)
    .filter((branch) => ahead.includes(branch))
    .flatMap((branch) => {
      const tasks = tasksOn(repository.root, `refs/heads/${branch}:${file}`).filter(
        ({id, status}) => open.has(id) && status !== 'pending',
      )
      return tasks.length > 0 ? {branch, tasks, merge: mergeCommand(project, branch)} : []
    })
}

function tasksOn(root: string, blob: string): Task[] {
  try {
    return tasksOf(parsePlanShape({name: blob, text: gitOutput(root, ['cat-file', 'blob', blob]).trim()}))
  } catch {
    // The branch has no plan yet, or one that is not ours to judge.
    return []
  }
}

function noted(project: Project): string[] {
  return readRecord(listFile(project), z.array(z.string())) ?? []
}

function listFile(project: Project): string {
  return join(project.state, 'work-branches.json')
}

/** Our files came along uncommitted, and git refuses to merge over those. The branch has them, and the stash keeps them too. */
export function mergeCommand({dir, home}: Project, branch: string): string {
  const isInTheWay = gitOutput(dir, ['--no-optional-locks', 'status', '--porcelain', '--', home]) !== ''
  return `${isInTheWay ? `git stash -u -- ${shellWord(shown(home))} && ` : ''}git merge ${shellWord(branch)}`
}
