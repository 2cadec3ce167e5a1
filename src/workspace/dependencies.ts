import {rmSync} from 'node:fs'
import {join} from 'node:path'
import {isLockfile} from '../model/lockfiles'
import {Problem} from '../model/problem'
import type {CommandResult} from '../sandbox/run-command'
import {stampOf, writeWhole} from '../system/files'
import type {Checkout} from './checkout'
import {runSetup, setupCommand} from './setup-command'

/** Call it before these paths change. It is noted on disk, so that a stop or a crash leaves it for the next run. */
export function noteMoving(checkout: Checkout, paths: readonly string[]): void {
  if (hasSetup(checkout) && paths.some(isLockfile)) writeWhole(staleMark(checkout), '')
}

/** The same for a move from one commit or tree to another. */
export async function noteMovingBetween(checkout: Checkout, from: string, to: string): Promise<void> {
  if (hasSetup(checkout)) noteMoving(checkout, await checkout.git.pathsBetween(from, to))
}

/** Runs `setup` if we have moved the tree across a change of a lockfile. */
export async function installIfStale(checkout: Checkout): Promise<CommandResult | undefined> {
  return stampOf(staleMark(checkout)) ? install(checkout) : undefined
}

/** Runs `setup`. What that leaves in the tree is no task's work. */
export async function install(checkout: Checkout): Promise<CommandResult | undefined> {
  if (!hasSetup(checkout)) return undefined
  const {run, git} = checkout
  const before = new Set((await checkout.status()).changes.map(({path}) => path))
  const result = await runSetup(run, run.project.dir, {...run.env, ...checkout.env})
  const left = checkout
    .work((await checkout.status()).changes)
    .filter(({path, submodule}) => !before.has(path) && !submodule)
  checkout.excludeFromWork(left.flatMap(({path, isNew}) => (isNew ? path : [])))
  const input = left.flatMap(({path, isNew}) => (isNew ? [] : path)).join('\0')
  if (input) await git.run(['checkout', '--quiet', 'HEAD', '--pathspec-from-file=-', '--pathspec-file-nul'], {input})
  if (result?.kind === 'passed') rmSync(staleMark(checkout), {force: true})
  return result
}

/** For a tree that holds no task's work, in which no task could then pass. */
export function requireInstalled(result: CommandResult | undefined): void {
  if (result?.kind === 'failed')
    throw new Problem(`${result.how}:\n${result.output}`, 'Mend it, then run the command again.')
}

function hasSetup({run}: Checkout): boolean {
  return setupCommand(run.config, run.project.origin !== undefined) !== undefined
}

function staleMark({run, repository}: Checkout): string {
  return join(run.project.origin ? repository.gitDir : run.project.state, 'needs-setup')
}
