import {type CommandResult, withinGateTimeout} from '../../sandbox/run-command'
import {gitSettings} from '../../system/git'
import type {Change} from '../../system/git-status'
import {supervise} from '../../system/supervise'
import type {Checkout} from '../checkout'
import {installIfStale} from '../dependencies'
import {findHook, runHook, runMessageHooks, runPreCommit, withoutHooks} from './git-hooks'

export const hadNothingToCheck = /\bno (\w+ )?files (were )?(processed|found|match)|at least one target file/i

/** A hook that mends and fails may uncover more for another to mend. */
const mostHookRuns = 3

export interface Staged {
  /** The pre-commit hook's last word. */
  result: CommandResult
  /** All that is staged. */
  wanted: readonly Change[]
  /** The paths that the hook has changed, and git trees of the index before and after. */
  rewritten?: {paths: string[]; before: string; after: string}
}

/**
 * Stages the `wanted` ones of all `changes`, and has the pre-commit hook's say apart from the commit, so that what it
 * rewrites can be checked first.
 */
export async function stageForCommit(
  checkout: Checkout,
  changes: readonly Change[],
  wanted: readonly Change[],
  stop?: AbortSignal,
): Promise<Staged> {
  const {git} = checkout
  await checkout.stage(changes, wanted)
  if (!(await findHook(git, 'pre-commit'))) return {result: {kind: 'passed'}, wanted}
  await installIfStale(checkout)
  const wantedPaths = new Set(wanted.map(({path}) => path))
  const leftOut = new Set(changes.flatMap(({path}) => (wantedPaths.has(path) ? [] : path)))
  const first = await git.run(['write-tree'])
  let before = first
  for (let runs = 1; ; runs += 1) {
    const result = await askPreCommit(checkout, stop)
    const taken = await takeRewrites(checkout, wantedPaths, leftOut)
    const after = await git.run(['write-tree'])
    if (result.kind !== 'failed' || after === before || runs === mostHookRuns) {
      const rewritten =
        after === first ? undefined : {paths: await git.pathsBetween(first, after), before: first, after}
      return {result, wanted: taken, rewritten}
    }
    before = after
  }
}

/** Biome and its like fail when all the files that they are handed are ours, which they have been told to skip. */
async function askPreCommit({run, git, repository, home}: Checkout, stop?: AbortSignal): Promise<CommandResult> {
  const result = await runPreCommit(run, git, repository, stop)
  if (result.kind !== 'failed' || !hadNothingToCheck.test(result.output)) return result
  await git.unstage([home])
  return runPreCommit(run, git, repository, stop)
}

async function takeRewrites(
  checkout: Checkout,
  wanted: ReadonlySet<string>,
  leftOut: ReadonlySet<string>,
): Promise<Change[]> {
  checkout.ourFiles.check()
  const {changes} = await checkout.status()
  const work = checkout.work(changes).filter(({path}) => !leftOut.has(path))
  // Where the user may be editing, a change that the hook has not staged may be theirs.
  const isTaken = ({path, staged, isNew}: Change): boolean =>
    wanted.has(path) || staged || !(isNew || checkout.isShared)
  if (!checkout.isShared) checkout.excludeFromWork(work.flatMap((change) => (isTaken(change) ? [] : change.path)))
  const taken = [...work.filter(isTaken), ...checkout.bookkeeping(changes).filter(({path}) => !leftOut.has(path))]
  // A submodule's files may lag behind its entry in the index, which is the one to commit.
  await checkout.stage(
    changes.filter(({submodule}) => !submodule),
    taken.filter(({submodule}) => !submodule),
  )
  return taken
}

/** Commits what `stageForCommit` has staged. The other hooks run, and it is signed if the user signs. */
export async function commitStaged(checkout: Checkout, draft: string, stop?: AbortSignal): Promise<CommandResult> {
  const {run, git} = checkout
  const commit = (settings: readonly string[], stdin: string): Promise<CommandResult> => {
    const args = [...gitSettings, ...settings, 'commit', '--quiet', '--allow-empty', '--cleanup=whitespace', '--file=-']
    const launch = {command: 'git', args, cwd: git.root, env: run.env, stdin}
    return withinGateTimeout(run, (watch) => supervise(launch, watch), {stop})
  }
  if (!run.sandbox && !(await findHook(git, 'pre-commit'))) return commit([], draft)

  // Git can neither skip that one hook alone, nor run its hooks in a sandbox.
  const {result, message} = await runMessageHooks(run, git, ['prepare-commit-msg', 'commit-msg'], draft, stop)
  if (result.kind !== 'passed') return result
  const committed = await commit(withoutHooks, message)
  if (committed.kind === 'passed') await runHook(run, git, 'post-commit', () => ({}), stop)
  return committed
}
