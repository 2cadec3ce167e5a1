import {cpSync, readdirSync, rmdirSync} from 'node:fs'
import {dirname, join} from 'node:path'
import {warning} from '../../model/events'
import {shellWord, someOf} from '../../model/text'
import {shown} from '../../project/locate'
import {move, setAsideFolder} from '../../project/set-aside'
import {stampOf, unlessMissing} from '../../system/files'
import type {Checkout} from '../checkout'

/** A path as people would name it: a whole node_modules as one. */
export function brief(path: string): string {
  return path.replace(/(^|\/)(node_modules\/).*/s, '$1$2')
}

/** A folder in the state folder for files that can neither stay in the tree nor enter a commit. */
export class SetAsideStore {
  private folder?: string
  private readonly names = new Set<string>()

  constructor(private readonly checkout: Checkout) {}

  put(path: string): void {
    const from = join(this.checkout.git.root, path)
    if (stampOf(from)) move(from, this.placeFor(path))
  }

  /** For a copy of what once stood at that path. */
  putCopy(path: string, copy: string): void {
    cpSync(copy, this.placeFor(path), {preserveTimestamps: true})
  }

  private placeFor(path: string): string {
    this.folder ??= setAsideFolder(this.checkout.project, this.checkout.run.id)
    this.names.add(brief(path))
    return join(this.folder, path)
  }

  announce(what = 'Set aside, outside any commit'): void {
    if (!this.folder) return
    const command = `cp -Rp ${shellWord(`${shown(this.folder)}/.`)} ${shellWord(shown(this.checkout.git.root))}`
    this.checkout.run.emit(warning(`${what}: ${someOf([...this.names])}. To bring it back: ${command}`))
  }
}

export function removeEmptyParents({git}: Checkout, path: string): void {
  for (let folder = dirname(path); folder !== '.'; folder = dirname(folder)) {
    const absolute = join(git.root, folder)
    if (absolute === process.cwd() || unlessMissing(() => readdirSync(absolute))?.length !== 0) return
    rmdirSync(absolute)
  }
}
