import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {readText} from '../../system/files'
import {gitLocks, removeStaleLocks} from '../../system/git-locks'
import {type Change, unfinishedOperation} from '../../system/git-status'
import type {Checkout} from '../checkout'
import {latestUserCommit, reflogAction} from './authorship'
import {type History, type Origins, readHistory} from './foreign-commits'

/** The branch that a run builds on, and the commit that the next task starts from. */
export interface Tip {
  readonly branch: string
  base: string
}

export interface RestoredBranch {
  /** Where HEAD is now: the base, or else the commit that the agent worked on top of. */
  head: string
  /** From `head`, with the agent's commits in them. */
  changes: Change[]
  agentCommits: string[]
  gaveUpOperation: boolean
  /** What was being merged, if that was the operation. */
  merging: string[]
  /** The branch that HEAD had been moved to. */
  leftFor?: string
  /** Commits of another origin that HEAD had come to contain. */
  history?: History
}

/** Takes git back from an agent, leaving the files as they are: HEAD is on the run's branch, with no commit of the agent's. */
export async function restoreBranch(
  checkout: Checkout,
  tip: Tip,
  nonce: string,
  refsMoved: boolean,
): Promise<RestoredBranch> {
  const {git, repository} = checkout
  if (refsMoved || existsSync(join(repository.gitDir, 'index.lock')))
    await removeStaleLocks(repository, gitLocks(repository, tip.branch))
  const operation = await unfinishedOperation(git, repository.gitDir)
  const merging = readText(join(repository.gitDir, 'MERGE_HEAD'))?.match(/\w+/g) ?? []
  if (operation) await git.ask([operation, '--quit'])
  const gaveUpOperation = operation !== undefined

  const {head, branch, changes} = await checkout.status()
  if (refsMoved || head !== tip.base) tip.base = (await latestUserCommit(git, tip.branch, tip.base, nonce)) ?? tip.base
  if (head === tip.base && branch === tip.branch) return {head, changes, agentCommits: [], gaveUpOperation, merging}

  const ref = `refs/heads/${tip.branch}`
  const agentCommits = [head, await git.resolve(ref)].filter((commit) => commit && commit !== tip.base) as string[]
  // Measured from the base, the tree of an agent that went back would seem to undo earlier tasks.
  const origins = originsIn(checkout, nonce)
  const history = head
    ? await readHistory(git, tip.base, head, {...origins, mayBeByHand: origins.mayBeByHand && Boolean(branch)})
    : undefined
  const start = history?.start ?? tip.base
  await git.run(['update-ref', '-m', reflogAction(nonce), ref, start])
  if (branch !== tip.branch) await git.run(['symbolic-ref', 'HEAD', ref])
  const leftFor = branch === tip.branch ? undefined : branch
  return {
    head: start,
    changes: (await checkout.status()).changes,
    agentCommits,
    gaveUpOperation,
    merging,
    leftFor,
    history,
  }
}

export function originsIn({userOwned, project}: Checkout, nonce: string): Origins {
  return {nonce, tips: userOwned.refs.tips, mayBeByHand: !project.origin}
}
