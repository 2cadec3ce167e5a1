import {mkdirSync, readdirSync, readFileSync} from 'node:fs'
import {dirname} from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import {codeOf} from '../model/problem'

export function unlessMissing<Result>(read: () => Result): Result | undefined {
  try {
    return read()
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined
    throw error
  }
}

/** The file's text without its BOM, or undefined when there is no such file. */
export function readText(file: string): string | undefined {
  return unlessMissing(() => new TextDecoder().decode(readFileSync(file)))
}

export function listFolder(folder: string): string[] {
  return unlessMissing(() => readdirSync(folder).sort()) ?? []
}

/** Whatever happens meanwhile, the file is whole: old or new. */
export function writeWhole(file: string, content: string | Buffer, mode?: number): void {
  mkdirSync(dirname(file), {recursive: true})
  writeFileAtomic.sync(file, content, {mode})
}
