import {accessSync, constants, lstatSync, readFileSync} from 'node:fs'
import {join} from 'node:path'
import {globMatcher} from '../../model/globs'
import {codeOf} from '../../model/problem'
import {secretByName} from '../../model/secret-files'
import {someOf} from '../../model/text'
import {bytesOf, isUtf8Name} from '../../system/file-names'
import {unlessMissing} from '../../system/files'
import type {Change} from '../../system/git-status'
import {obstacleTo, statsOf} from '../../system/odd-files'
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
    const oddity = whyOdd(checkout.git.root, change)
    if (oddity) what = oddity
    else if (path.endsWith('/') || isForeign) what = 'a nested git repository'
    else if (submodule === 'dirty') what = 'uncommitted changes inside a submodule'
    // Its objects would go with the worktree.
    else if (submodule && !isNew && checkout.project.origin) what = 'a submodule moved inside a worktree'
    else if (usersOwn && !(isNew && isAllowed(path))) what = usersOwn
    else what = (isNew && !isAllowed(path) && byName(path)) || (await byContent(checkout, change, isAllowed(path)))
    if (what && !(await isAsMerged(checkout, change))) uncommittable.set(path, what)
  }
  return uncommittable
}

async function isAsMerged({git, merging}: Checkout, {path, submodule}: Change): Promise<boolean> {
  const theirs = merging && submodule !== 'dirty' && (await git.resolve(`${merging}:${path}`))
  if (!theirs) return false
  if (submodule) return theirs === (await git.resolve(`:0:${path}`))
  return Boolean(statsOf(join(git.root, path))?.isFile()) && theirs === (await git.ask(['hash-object', '--', path]))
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
  return /(^|\/)node_modules(\/|$)/.test(path) ? 'installed packages' : secretByName(path)
}

/** What git could not store, or other systems could not check out. */
function whyOdd(root: string, {path, isNew, unreadable}: Change): string | undefined {
  if (isNew && !isUtf8Name(path)) return 'its name is not UTF-8'
  // Git names only the start of such a path.
  if (unreadable && path.length > 1000) return 'its path is too long'
  if (obstacleTo(root, path)) return undefined
  try {
    const file = bytesOf(join(root, path))
    const stats = unlessMissing(() => lstatSync(file))
    if (stats?.isFile()) accessSync(file, constants.R_OK)
    else if (stats && !stats.isDirectory() && !stats.isSymbolicLink()) return 'a fifo, socket or device'
  } catch (error) {
    return codeOf(error) === 'ENAMETOOLONG' ? 'its path is too long' : 'it cannot be read'
  }
  return unreadable ? 'it cannot be read' : undefined
}

async function byContent(checkout: Checkout, {path, isNew}: Change, isAllowed: boolean): Promise<string | undefined> {
  const file = join(checkout.git.root, path)
  const stats = statsOf(file)
  if (!stats?.isFile() || obstacleTo(checkout.git.root, path)) return undefined
  if (stats.size > maxFileBytes)
    return isAllowed || (await isMeantToBeLarge(checkout, path)) ? undefined : 'over 50 MiB'
  if (stats.size > maxReadBytes) return undefined
  const text = readFileSync(bytesOf(file), 'latin1')
  if (checkout.run.redact(text) !== text) return 'it holds the Telegram bot token'
  return isNew && !isAllowed && privateKey.test(text.slice(0, 4096)) ? 'a private key' : undefined
}

async function isMeantToBeLarge({git}: Checkout, path: string): Promise<boolean> {
  const usesLfs = (await git.run(['check-attr', 'filter', '--', path])).endsWith(': lfs')
  return usesLfs || Number(await git.ask(['cat-file', '-s', `HEAD:${path}`])) > maxFileBytes
}
