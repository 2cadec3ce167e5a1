import type {TaskDiff} from '../model/diff'
import {Problem} from '../model/problem'
import {type Redact, redactor} from '../model/text'
import {type Change, changedFiles, withPatches} from '../project/commit-diffs'
import {loadConfig} from '../project/config'
import {type Project, trustedFiles} from '../project/locate'
import {gitOutput} from '../system/repository'
import {readTaskDetails} from './tasks'

/** A task's parked work, or else its commit, without our own files. */
export function readTaskDiff(project: Project, taskId: string): TaskDiff {
  const {commit, parkedBranch, status} = readTaskDetails(project, taskId)
  const root = project.repository?.root
  const parked = root && parkedBranch && !(status === 'completed' && commit) && parkedChange(root, parkedBranch)
  const change = parked || (commit && {commit})
  if (!root || !change)
    throw new Problem(
      `The task ${taskId} has no commit and no parked work.`,
      'It has a diff once a build has committed or parked it.',
    )
  const files = withPatches(
    root,
    change,
    changedFiles(root, [change]).get(change.commit) ?? [],
    secretsRedactor(project),
  )
  return {taskId, source: parked ? 'parked' : 'commit', base: null, ...change, files}
}

/** The user may have added commits to the branch, so the base is looked up and not taken to be the tip's parent. */
export function parkedChange(root: string, branch: string): Change {
  const ref = `refs/heads/${branch}`
  const git = (...args: string[]): string => gitOutput(root, args).trim()
  const parents = git(
    'log',
    '-1',
    '--no-show-signature',
    '--first-parent',
    '--grep=^Ralph-Base: ',
    '--format=%P',
    ref,
    '--',
  )
  return {commit: git('rev-parse', ref), base: parents.split(' ')[0] || git('merge-base', 'HEAD', ref)}
}

export function secretsRedactor(project: Project): Redact {
  return redactor(loadConfig(trustedFiles(project)).secrets)
}
