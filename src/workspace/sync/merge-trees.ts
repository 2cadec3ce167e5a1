import {tmpdir} from 'node:os'
import {Refusal} from '../../model/problem'
import type {Merge, SyncSource} from '../../model/sync-task'
import type {Git} from '../../system/git'
import {withScratchIndex} from '../../system/scratch-index'
import {commitTree} from '../park/parking'
import {squashedCommit} from './squashed'

export interface Repo {
  git: Git
  /** `.ralph-wiggum/`, as git spells it. */
  home: string
}

export async function mergeTrees(repo: Repo, base: string, source: SyncSource): Promise<Merge> {
  const {git, home} = repo
  const fork = await requireSharedHistory(git, base, source)
  const squashed = await squashedCommit(repo, base, source.commit)
  // With that as a parent, git measures both sides from the squash.
  const theirs = squashed
    ? await commitTree(repo, `${source.commit}^{tree}`, [source.commit, squashed], source.branch)
    : source.commit
  const args = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', base, theirs]
  const {stdout, stderr} = await git.attempt(args)
  const [merged = '', ...conflicted] = stdout.split('\0').filter(Boolean)
  if (!/^[0-9a-f]{40,}$/.test(merged))
    throw new Refusal(`Git cannot merge ${source.branch}: ${stderr}`, 'Check that git is 2.38 or newer.')
  const tree = await withOurFilesOf(repo, base, merged)
  return {
    ...source,
    base,
    shared: squashed ?? fork,
    tree,
    paths: await git.pathsBetween(base, tree),
    conflicts: conflicted.filter((path) => !path.startsWith(home)),
  }
}

export async function requireSharedHistory(git: Git, base: string, {branch, commit}: SyncSource): Promise<string> {
  const fork = await git.ask(['merge-base', base, commit])
  if (fork) return fork
  throw new Refusal(
    `${branch} has no history in common with the branch of this run.`,
    'Name another branch. In a shallow clone, run `git fetch --unshallow` first.',
  )
}

function withOurFilesOf({git, home}: Repo, base: string, tree: string): Promise<string> {
  return withScratchIndex(tmpdir(), async (env) => {
    await git.run(['read-tree', tree], {env})
    await git.run(['reset', '--quiet', '--no-refresh', base, '--', home], {env})
    return git.run(['write-tree'], {env})
  })
}
