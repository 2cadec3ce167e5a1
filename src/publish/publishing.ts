import {Problem} from '../model/problem'
import type {ExecContext} from '../sandbox/exec-context'
import {Git} from '../system/git'
import type {Workspace} from '../workspace/workspace'
import {GitHub} from './github'
import {Publisher} from './publisher'
import {destinationOf, requireRemotes} from './remote'

export interface PublishOptions {
  push?: boolean
  pr?: boolean
  commit: boolean
  spec?: string
}

/** Refuses, before anything starts, a branch that could not be pushed or proposed. Undefined if neither is asked for. */
export async function connectPublisher(
  run: ExecContext,
  {project, branch}: Workspace,
  options: PublishOptions,
): Promise<Publisher | undefined> {
  if (!options.push && !options.pr) return undefined
  const flag = options.pr ? '--pr' : '--push'
  const {repository} = run.project
  if (!options.commit)
    throw new Problem(`With --no-commit there is nothing for ${flag} to push.`, 'Leave one of them out.')
  if (!repository)
    throw new Problem(`${flag} needs a git repository.`, `Run \`git init\` and add a remote, or leave ${flag} out.`)
  const git = new Git(repository.root, run.env)
  const remotes = await requireRemotes(git)
  const github = options.pr ? await GitHub.connect(run) : undefined
  if (!branch) throw new Problem(`${flag} needs a branch, and HEAD is on none.`, 'Name one with --branch NAME.')
  if (branch === github?.defaultBranch) {
    throw new Problem(
      `A pull request cannot come from ${branch}, the default branch.`,
      'Add --branch NAME or --worktree.',
    )
  }
  return new Publisher(run, project, await destinationOf(git, remotes, branch), github, options.spec)
}
