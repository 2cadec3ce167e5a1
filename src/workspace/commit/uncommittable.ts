import {lstatSync, readFileSync} from 'node:fs'
import {basename, join} from 'node:path'
import {globMatcher} from '../../model/globs'
import {someOf} from '../../model/text'
import {unlessMissing} from '../../system/files'
import type {Change} from '../../system/git-status'
import type {Checkout} from '../checkout'
import {brief} from '../park/set-aside-store'

/** The changed paths that must enter no commit, each with what it is. */
export type Uncommittable = Map<string, string>

const maxFileBytes = 50 * 2 ** 20
const maxReadBytes = 2 * 2 ** 20
const privateKey = /(^|"private_key": *")-----BEGIN [A-Z ]*PRIVATE KEY( BLOCK)?-----/m

export async function findUncommittable(checkout: Checkout, changes: readonly Change[]): Promise<Uncommittable> {
  const isAllowed = globMatcher(checkout.run.config.commit.allow)
  const addsSubmodule = changes.some(({path}) => path === '.gitmodules')
  const uncommittable: Uncommittable = new Map()
  for (const change of changes) {
    const {path, isNew, submodule} = change
    const usersOwn = checkout.userOwned.describe(path, isNew)
    let what: string | undefined
    // Once it is staged, git would obey its config outside the sandbox.
    const isForeign = submodule && (checkout.run.sandbox || (isNew && !addsSubmodule))
    if (path.endsWith('/') || isForeign) what = 'a nested git repository'
    else if (submodule === 'dirty') what = 'uncommitted changes inside a submodule'
    // Its objects would go with the worktree.
    else if (submodule && !isNew && checkout.project.origin) what = 'a submodule moved inside a worktree'
    else if (usersOwn && !(isNew && isAllowed(path))) what = usersOwn
    else what = (isNew && !isAllowed(path) && byName(path)) || (await byContent(checkout, change, isAllowed(path)))
    if (what) uncommittable.set(path, what)
  }
  return uncommittable
}

export function describeUncommittable(uncommittable: Uncommittable): string {
  return someOf([...new Set([...uncommittable].map(([path, what]) => `${brief(path)} (${what})`))])
}

/** An agent's commit is kept as a parent of parked work only if nothing on the way to it is a hazard. */
export async function isSafeToKeep(
  checkout: Checkout,
  commit: string,
  base: string,
  uncommittable: Uncommittable,
): Promise<boolean> {
  const {git, run} = checkout
  const isAllowed = globMatcher(checkout.run.config.commit.allow)
  const range = `${base}..${commit}`
  const paths = await git.paths([
    'log',
    '-m',
    '-z',
    '--format=',
    '--name-only',
    '--no-renames',
    '--diff-filter=AM',
    range,
  ])
  if (paths.some((path) => uncommittable.has(path) || checkout.isPrivate(path) || (!isAllowed(path) && byName(path))))
    return false
  const objects = await git.run([
    'rev-list',
    '--objects',
    `--filter=blob:limit=${maxFileBytes}`,
    '--filter-print-omitted',
    range,
  ])
  if (/^~/m.test(objects)) return false
  const added = await git.ask(['log', '-m', '--format=%B', '--unified=0', '--no-ext-diff', '--no-color', range])
  return added !== undefined && run.redact(added) === added && !/^\+-----BEGIN [A-Z ]*PRIVATE KEY/m.test(added)
}

function byName(path: string): string | undefined {
  const name = basename(path)
  if (/(^|\/)node_modules(\/|$)/.test(path)) return 'installed packages'
  if (/^\.env(\.|$)/.test(name) && !/\.(example|sample|template|dist|defaults?)$/.test(name)) return 'a secrets file'
  return /^id_(rsa|dsa|ecdsa|ed25519)$|\.(p12|pfx)$/.test(name) ? 'a private key' : undefined
}

async function byContent(checkout: Checkout, {path, isNew}: Change, isAllowed: boolean): Promise<string | undefined> {
  const file = join(checkout.git.root, path)
  const stats = unlessMissing(() => lstatSync(file))
  if (!stats?.isFile()) return undefined
  if (stats.size > maxFileBytes)
    return isAllowed || (await isMeantToBeLarge(checkout, path)) ? undefined : 'over 50 MiB'
  if (stats.size > maxReadBytes) return undefined
  const text = readFileSync(file, 'latin1')
  if (checkout.run.redact(text) !== text) return 'it holds the Telegram bot token'
  return isNew && !isAllowed && privateKey.test(text.slice(0, 4096)) ? 'a private key' : undefined
}

async function isMeantToBeLarge({git}: Checkout, path: string): Promise<boolean> {
  const usesLfs = (await git.run(['check-attr', 'filter', '--', path])).endsWith(': lfs')
  return usesLfs || Number(await git.ask(['cat-file', '-s', `HEAD:${path}`])) > maxFileBytes
}
