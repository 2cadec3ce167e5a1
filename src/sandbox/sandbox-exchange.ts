import {copyFileSync, existsSync, lstatSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {basename, dirname, join} from 'node:path'
import {temporaryPrefix} from '../project/locate'
import {filesBelow} from '../system/files'
import type {ExecContext} from './exec-context'
import {realPath} from './kinds/mounts'

/** A folder that both sides see for one launch, so that no folder in which we write has to be writable inside. */
export class SandboxExchange {
  readonly folder: string
  private readonly collections: (() => void)[] = []

  constructor({sandbox, id}: ExecContext, tree: string) {
    const parent = sandbox?.seesOnlyTree ? tree : (sandbox?.annex ?? tmpdir())
    this.folder = realpathSync(mkdtempSync(join(parent, `.${temporaryPrefix(id)}`)))
    writeFileSync(join(this.folder, '.gitignore'), '*\n')
  }

  /** Where the inside finds a file or folder that is passed or collected. */
  placeOf(path: string): string {
    return join(this.folder, basename(path))
  }

  /** Returns the path of a copy for the inside. */
  pass(file: string): string {
    const inside = this.placeOf(file)
    if (existsSync(file)) copyFileSync(file, inside)
    return inside
  }

  /** Like `pass`, and what is written to the copy comes back. */
  collect(file: string): string {
    const inside = this.pass(file)
    this.collections.push(() => takeOut(inside, file))
    return inside
  }

  collectFolder(folder: string): string {
    const inside = this.placeOf(folder)
    const copyAll = (from: string, to: string): void => {
      for (const name of filesBelow(from, () => false)) takeOut(join(from, name), join(to, name))
    }
    mkdirSync(inside)
    copyAll(folder, inside)
    this.collections.push(() => realPath(inside) === inside && copyAll(inside, folder))
    return inside
  }

  close(): void {
    try {
      for (const collect of this.collections) collect()
    } finally {
      rmSync(this.folder, {recursive: true, force: true, maxRetries: 3})
    }
  }
}

/** Only a plain file: a link could lead us to what the sandbox hides. */
function takeOut(from: string, to: string): void {
  if (realPath(from) !== from || !lstatSync(from).isFile()) return
  mkdirSync(dirname(to), {recursive: true})
  copyFileSync(from, to)
}
