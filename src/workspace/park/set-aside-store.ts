import {cpSync, rmdirSync} from 'node:fs'
import {dirname, join} from 'node:path'
import {warning} from '../../model/events'
import {cut, shellWord, someOf} from '../../model/text'
import {shown} from '../../project/locate'
import {move, setAsideFolder} from '../../project/set-aside'
import {bytesOf, foldersOf, spelledOut} from '../../system/file-names'
import {stampOf} from '../../system/files'
import {obstacleTo, unlockPaths} from '../../system/odd-files'
import type {Checkout} from '../checkout'

/** Beyond this, a path may be too long for the system once it is below another folder. */
const mostPathBytes = 2000

/** A path as people would name it: a whole node_modules as one. */
export function brief(path: string): string {
  return cut(spelledOut(path).replace(/(^|\/)(node_modules\/).*/s, '$1$2'), 300)
}

/** A folder in the state folder for files that can neither stay in the tree nor enter a commit. */
export class SetAsideStore {
  private folder?: string
  private readonly names = new Set<string>()

  constructor(private readonly checkout: Checkout) {}

  put(wanted: string): void {
    const {root} = this.checkout.git
    const path = [...foldersOf(wanted), wanted].findLast((each) => bytesOf(each).length <= mostPathBytes) ?? wanted
    const from = join(root, path)
    // What a linked folder leads to may be anywhere.
    if (obstacleTo(root, path)) return
    unlockPaths(root, [path])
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
    if (absolute === process.cwd()) return
    try {
      rmdirSync(bytesOf(absolute))
    } catch {
      // It holds something, or is not ours to remove.
      return
    }
  }
}
