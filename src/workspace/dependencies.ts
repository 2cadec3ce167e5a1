import {rmSync} from 'node:fs'
import {join} from 'node:path'
import {warning} from '../model/events'
import {isLockfile} from '../model/lockfiles'
import {Refusal} from '../model/problem'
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
  const result = await runSetup(run, checkout.project.dir, {...run.env, ...checkout.env})
  const left = checkout
    .work((await checkout.status()).changes)
    .filter(({path, submodule}) => !before.has(path) && !submodule)
  checkout.excludeFromWork(left.flatMap(({path, isNew}) => (isNew ? path : [])))
  await git.restore(
    'HEAD',
    left.flatMap(({path, isNew}) => (isNew ? [] : path)),
  )
  if (result?.kind === 'passed') rmSync(staleMark(checkout), {force: true})
  return result
}

/** Leaves the user a checkout whose dependencies fit it, or says that they may not. */
export async function leaveInstalled(checkout: Checkout): Promise<void> {
  const result = await installIfStale(checkout)
  if (!result || result.kind === 'passed') return
  const why =
    result.kind === 'failed' ? result.how : `the run was stopped before \`${checkout.run.config.setup}\` was through`
  checkout.run.emit(
    warning(`The installed dependencies may not fit the lockfile: ${why}. The next build runs it again.`),
  )
}

/** For a tree that holds no task's work, in which no task could then pass. */
export function requireInstalled(result: CommandResult | undefined): void {
  if (result?.kind === 'failed')
    throw new Refusal(`${result.how}:\n${result.output}`, 'Mend it, then run the command again.')
}

function hasSetup({run, project}: Checkout): boolean {
  return setupCommand(run.config, project.origin !== undefined) !== undefined
}

function staleMark({project, repository}: Checkout): string {
  return join(project.origin ? repository.gitDir : project.state, 'needs-setup')
}
