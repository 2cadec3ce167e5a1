import {cpSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmdirSync, rmSync} from 'node:fs'
import {dirname, join} from 'node:path'
import {warning} from '../../model/events'
import {codeOf} from '../../model/problem'
import {shellWord, someOf} from '../../model/text'
import {shown} from '../../project/locate'
import {stampOf, unlessMissing} from '../../system/files'
import type {Checkout} from './checkout'

interface Restoration {
  to: string
  /** The commit that holds the work now in the tree. */
  saved?: string
  /** Changed paths that were kept out of that commit. */
  withheld?: ReadonlySet<string>
}

/**
 * Returns the branch, index and tree to a commit, leaving our files and ignored files alone. A file is deleted only
 * if `saved` holds it: anything else, such as what a parked .gitignore was hiding, moves to the state folder.
 */
export async function restoreTree(checkout: Checkout, {to, saved, withheld}: Restoration): Promise<void> {
  const {git} = checkout
  const shelf = new Shelf(checkout)
  const inSaved = new Set(saved ? await git.paths(['ls-tree', '-r', '-z', '--name-only', saved]) : [])
  const changedPaths = async (isNew: boolean): Promise<string[]> =>
    checkout
      .work((await checkout.status()).changes)
      .filter((change) => change.isNew === isNew && !change.submodule)
      .map(({path}) => path)

  await git.run(['reset', '--quiet', '--mixed', to, '--'])
  // Tracked files first: their .gitignore decides what counts as untracked.
  const modified = await changedPaths(false)
  for (const path of modified.filter((candidate) => withheld?.has(candidate))) shelf.put(path)
  if (modified.length > 0)
    await git.run(['checkout-index', '--force', '--index', '-z', '--stdin'], {input: modified.join('\0')})

  // Each round may take away a .gitignore, and so expose more.
  for (let round = 0; round < 10; round += 1) {
    const untracked = await changedPaths(true)
    if (untracked.length === 0) break
    for (const path of untracked) {
      if (inSaved.has(path) && !withheld?.has(path)) rmSync(join(git.root, path), {force: true})
      else shelf.put(path)
      removeEmptyParents(checkout, path)
    }
  }
  shelf.announce()
}

/** A path as people would name it: a whole node_modules as one. */
export function brief(path: string): string {
  return path.replace(/(^|\/)(node_modules\/).*/s, '$1$2')
}

/** A folder in the state folder for files that can neither stay in the tree nor enter a commit. */
class Shelf {
  private folder?: string
  private readonly names = new Set<string>()

  constructor(private readonly checkout: Checkout) {}

  put(path: string): void {
    const from = join(this.checkout.git.root, path)
    if (!stampOf(from)) return
    const parent = join(this.checkout.run.project.state, 'set-aside')
    mkdirSync(parent, {recursive: true})
    this.folder ??= mkdtempSync(join(parent, `${this.checkout.run.id}-`))
    move(from, join(this.folder, path))
    this.names.add(brief(path))
  }

  announce(): void {
    if (!this.folder) return
    const command = `cp -Rp ${shellWord(`${shown(this.folder)}/.`)} ${shellWord(shown(this.checkout.git.root))}`
    this.checkout.run.emit(
      warning(`Set aside, outside any commit: ${someOf([...this.names])}. To bring it back: ${command}`),
    )
  }
}

function move(from: string, to: string): void {
  mkdirSync(dirname(to), {recursive: true})
  try {
    renameSync(from, to)
  } catch (error) {
    if (codeOf(error) !== 'EXDEV') throw error
    cpSync(from, to, {recursive: true, verbatimSymlinks: true})
    rmSync(from, {recursive: true})
  }
}

function removeEmptyParents({git}: Checkout, path: string): void {
  for (let folder = dirname(path); folder !== '.'; folder = dirname(folder)) {
    const absolute = join(git.root, folder)
    if (absolute === process.cwd() || unlessMissing(() => readdirSync(absolute))?.length !== 0) return
    rmdirSync(absolute)
  }
}
