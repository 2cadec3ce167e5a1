import {existsSync} from 'node:fs'
import {join} from 'node:path'
import type {Git} from '../../system/git'
import type {Checkout} from '../checkout'
import {reflogAction} from './authorship'

/** Work that an agent put somewhere other than the tree: in the stash, or on a branch that it then left. */
export interface MisplacedWork {
  commit: string
  /** Undefined for a stash. */
  branch?: string
}

export async function stashes({git, repository}: Checkout): Promise<string[]> {
  if (!['logs/refs/stash', 'reftable'].some((path) => existsSync(join(repository.commonDir, path)))) return []
  return lines(await git.ask(['stash', 'list', '--format=%H']))
}

/** `known` are the stashes from before, and the commits that are accounted for. */
export async function findMisplacedWork(
  checkout: Checkout,
  branch: string,
  nonce: string,
  known: readonly string[],
): Promise<MisplacedWork[]> {
  const {git} = checkout
  const isNew = (commit: string): boolean => !known.includes(commit)
  const misplaced: MisplacedWork[] = []
  for (const commit of (await stashes(checkout)).filter(isNew)) {
    // All working trees share one stash, and an entry names the branch that it was made on.
    if ((await git.run(['log', '-1', '--format=%s', commit])).includes(` ${branch}: `)) misplaced.push({commit})
  }
  const made = await madeByAgent(git, nonce)
  const tips = lines(
    await git.ask(['for-each-ref', '--no-merged=HEAD', '--format=%(objectname) %(refname:lstrip=2)', 'refs/heads']),
  )
  for (const [commit = '', name] of tips.map((line) => line.split(' '))) {
    if (made.has(commit) && isNew(commit)) misplaced.push({commit, branch: name})
  }
  return misplaced
}

export function commandToRestore({commit, branch}: MisplacedWork): string {
  return branch ? `git merge ${branch}` : `git stash apply ${commit.slice(0, 10)}`
}

async function madeByAgent(git: Git, nonce: string): Promise<Set<string>> {
  const entries = lines(await git.ask(['log', '--walk-reflogs', '-n1000', '--format=%H %gs', 'HEAD', '--']))
  const commits = entries.filter(
    (entry) => entry.includes(` ${reflogAction(nonce)}: `) && !entry.endsWith(': updating HEAD'),
  )
  return new Set(commits.map((entry) => entry.slice(0, entry.indexOf(' '))))
}

function lines(output: string | undefined): string[] {
  return output ? output.split('\n') : []
}
