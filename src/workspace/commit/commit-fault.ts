import {randomUUID} from 'node:crypto'
import {join} from 'node:path'
import {type Objection, rejected} from '../../model/outcome'
import {codeOf, messageOf} from '../../model/problem'
import {cut, lastLines} from '../../model/text'
import {spelledOut} from '../../system/file-names'
import {GitFailure} from '../../system/git'
import {statsOf, unlockPaths} from '../../system/odd-files'
import {isWithin} from '../../system/platform/paths'
import {bookkeepingMessage} from '../../templates/commit-message'
import type {Checkout} from '../checkout'
import {installIfStale, noteMoving} from '../dependencies'
import {saveTree} from '../park/parking'
import {hadNothingToCheck} from './commit'
import {findHook, runMessageHooks, runPreCommit} from './git-hooks'
import {findUncommittable} from './uncommittable'

const messageHooks = ['prepare-commit-msg', 'commit-msg']
const machineCodes = ['ENOSPC', 'EDQUOT', 'EROFS', 'EIO', 'EMFILE', 'ENFILE', 'ENOMEM']

/** No task could land, so the run ends and no try is spent. */
function noCommit(why: string, output: string): Objection {
  const message = `No commit can be made, even without the task's work: ${why}:\n${output}`.trim()
  const nextStep = 'Mend that, then run the command again. The task carries on from its parked work.'
  return {kind: 'interrupted', end: {reason: 'error', message, nextStep}}
}

/** Tries each step of a commit but the hooks, with none of the work, and moves no branch. */
export async function whyGitCannotCommit({git}: Checkout): Promise<Objection | undefined> {
  const signs = (await git.ask(['config', '--type=bool', 'commit.gpgsign'])) === 'true'
  const commit = ['commit-tree', '-m', `Test ${randomUUID()}`, 'HEAD^{tree}']
  const head = await git.run(['rev-parse', 'HEAD'])
  const steps: {why: string; args: string[]; input?: string}[] = [
    {why: 'git cannot write one', args: [...commit, '--no-gpg-sign']},
    ...(signs ? [{why: 'git cannot sign it', args: [...commit, '-S']}] : []),
    {why: 'git cannot write its index', args: ['update-index', '--force-write-index']},
    {
      why: 'git cannot move the branch',
      args: ['update-ref', '--stdin'],
      input: `start\nverify HEAD ${head}\nprepare\nabort\n`,
    },
  ]
  for (const {why, args, input} of steps) {
    const {ok, stderr, cutShort} = await git.attempt(args, {input, timeout: 120_000})
    if (cutShort === 'stopped') return {kind: 'interrupted'}
    if (!ok) return noCommit(why, cut(stderr, 1000))
  }
  return undefined
}

async function hasHooks({git}: Checkout): Promise<boolean> {
  return (await Promise.all(['pre-commit', ...messageHooks].map((name) => findHook(git, name)))).some(Boolean)
}

/** For a checkout that holds none of the work. What the hooks rewrite on the way is undone. */
export async function whyHooksRefuseAll(checkout: Checkout): Promise<Objection | undefined> {
  const {run, git, repository, home, isShared} = checkout
  if (!(await hasHooks(checkout))) return undefined
  await git.unstage([home])
  await installIfStale(checkout)
  const before = new Set((await checkout.status()).changes.map(({path}) => path))
  let result = await runPreCommit(run, git, repository)
  if (result.kind === 'passed' || (result.kind === 'failed' && hadNothingToCheck.test(result.output))) {
    const message = checkout.acceptedMessage ?? bookkeepingMessage(run.config.commit.message, 'update the plan')
    result = (await runMessageHooks(run, git, messageHooks, message)).result
  }
  const rewritten = checkout
    .work((await checkout.status()).changes)
    .filter(({path, staged, isNew}) => !before.has(path) && (staged || !(isNew || isShared)))
  await git.restore(
    'HEAD',
    rewritten.map(({path}) => path),
  )
  if (result.kind === 'stopped') return {kind: 'interrupted'}
  // A hook that mends other files and fails for it would pass the next time.
  return result.kind === 'failed' && rewritten.length === 0
    ? noCommit(`a git hook ${result.how}`, lastLines(result.output, 6))
    : undefined
}

/** The same for a checkout with the work staged. Meanwhile the work is on `branch`, where a crash would leave it. */
export async function whyHooksRefuseAllBut(
  checkout: Checkout,
  {branch, base}: {branch: string; base: string},
  mark: (phase: 'unsettled' | 'working') => void,
): Promise<Objection | undefined> {
  const {git, home} = checkout
  if (!(await hasHooks(checkout))) return undefined
  const {changes} = await checkout.status()
  const work = checkout.work(changes)
  // Such files enter no commit, so they could not be brought back.
  if ((await findUncommittable(checkout, work)).size > 0) return undefined
  await checkout.stage(changes, work)
  const tree = await git.run(['write-tree'])
  const paths = (await git.pathsBetween(base, tree)).filter((path) => !path.startsWith(home))
  // To turn a folder back into a file, git would delete the ignored files in it.
  if (paths.some((path) => statsOf(join(git.root, path))?.isDirectory())) return undefined
  const ref = `refs/heads/${branch}`
  const earlier = await git.resolve(ref)
  await saveTree(checkout, tree, {branch, base, alsoParents: [], message: 'Park the work while the hooks are tested'})
  const switchTo = async (from: string, to: string): Promise<void> => {
    noteMoving(checkout, paths)
    unlockPaths(git.root, paths)
    await git.ask(['update-index', '-q', '--refresh'])
    await git.run(['read-tree', '-m', '-u', from, to])
  }
  mark('unsettled')
  await switchTo(tree, base)
  const objection = await whyHooksRefuseAll(checkout)
  await switchTo(base, tree)
  mark('working')
  await git.run(['update-ref', ...(earlier ? [ref, earlier] : ['-d', ref])])
  if (!objection) await installIfStale(checkout)
  return objection
}

/** What it means for a task that git, or a read of its files, has failed. Any other error is thrown on. */
export async function objectionTo(checkout: Checkout, error: unknown): Promise<Objection> {
  const summary = `The work cannot be committed: ${cut(checkout.run.redact(spelledOut(messageOf(error))), 1000)}`
  if (!(error instanceof GitFailure)) {
    if (isAboutWork(checkout, error)) return rejected('tree', summary)
    throw error
  }
  if (error.cutShort === 'stopped') return {kind: 'interrupted'}
  // Another agent would only wait as long again.
  if (error.cutShort) return {kind: 'blocked', reason: summary}
  return (await whyGitCannotCommit(checkout)) ?? rejected('tree', summary)
}

function isAboutWork({git, project, repository}: Checkout, error: unknown): boolean {
  if (!(error instanceof Error && 'path' in error) || machineCodes.includes(codeOf(error) ?? '')) return false
  const path = String(error.path)
  return isWithin(git.root, path) && ![project.home, repository.gitDir].some((folder) => isWithin(folder, path))
}
