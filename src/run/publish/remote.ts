import type {RunContext} from '../../attempt/run-context'
import {Problem} from '../../model/problem'
import {someOf} from '../../model/text'
import {type Git, gitSettings} from '../../system/git'
import {callTool, type Reply} from './tool'

export interface Destination {
  remote: string
  branch: string
  /** The account in the remote's address, if that looks like a forge's. */
  owner?: string
}

export async function requireRemotes(git: Git): Promise<string[]> {
  const remotes = (await git.run(['remote'])).split('\n').filter(Boolean)
  if (remotes.length > 0) return remotes
  throw new Problem('This repository has no remote to push to.', 'Add one with `git remote add origin URL`.')
}

/** The remote that a plain `git push` on `branch` would choose. */
export async function destinationOf(git: Git, remotes: readonly string[], branch: string): Promise<Destination> {
  const keys = [`branch.${branch}.pushRemote`, 'remote.pushDefault', `branch.${branch}.remote`]
  const configured = await Promise.all(keys.map((key) => git.ask(['config', '--get', key])))
  const only = remotes.length === 1 ? remotes : []
  const remote = [...configured, 'origin', ...only].find((name) => name && remotes.includes(name))
  if (!remote) {
    throw new Problem(
      `It is not clear which remote to push to: ${someOf(remotes)}.`,
      'Choose one with `git config remote.pushDefault NAME`.',
    )
  }
  const url = await git.run(['remote', 'get-url', '--push', '--', remote])
  return {remote, branch, owner: url.match(/^(?:\w+:\/\/[^/]+\/|[^/:]+:)([^/]+)\/[^/]+\/?$/)?.[1]}
}

/** The pre-push hook runs, because Git LFS and secret scanners depend on it. */
export function push(run: RunContext, {remote, branch}: Destination, revision: string): Promise<Reply> {
  const refspec = `${revision}:refs/heads/${branch}`
  return callTool(run, 'git', [...gitSettings, 'push', '--quiet', '--no-follow-tags', '--', remote, refspec])
}
