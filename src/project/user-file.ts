import {isUtf8} from 'node:buffer'
import {readFileSync, statSync} from 'node:fs'
import {Problem} from '../model/problem'
import {unlessMissing} from '../system/files'
import {shown} from './locate'
import {maxMegabytes, refuseLargeFile} from './size-limits'

/**
 * The text of a file that a user saves, without its BOM, or undefined when there is no such file. One that is too
 * large or not UTF-8 is a Problem, since a guess at its text would be sent to an agent or written back.
 */
export function readUserFile(file: string, megabytes: number = maxMegabytes.file): string | undefined {
  const name = shown(file)
  refuseLargeFile(name, unlessMissing(() => statSync(file).size) ?? 0, megabytes)
  const bytes = unlessMissing(() => readFileSync(file))
  if (!bytes) return undefined
  // A pipe has no size until it is read.
  refuseLargeFile(name, bytes.length, megabytes)
  if (isText(bytes)) return new TextDecoder().decode(bytes)
  const lines = bytes.toString('latin1').split('\n')
  const line = lines.findIndex((text) => !isText(Buffer.from(text, 'latin1'))) + 1
  throw new Problem(`${name}, line ${line}: not UTF-8 text.`, 'Save the file as UTF-8. It was not touched.')
}

/** For the middle of a run, which no file may end. */
export function problemOr<Value>(read: () => Value): Value | Problem {
  try {
    return read()
  } catch (error) {
    if (error instanceof Problem) return error
    throw error
  }
}

/** Undefined for a file that is missing or cannot be used. */
export function readIfUsable(file: string, megabytes?: number): string | undefined {
  const text = problemOr(() => readUserFile(file, megabytes))
  return text instanceof Problem ? undefined : text
}

/** Without a BOM, plain English in UTF-16 is valid UTF-8 in which every other byte is NUL. */
export function isText(bytes: Buffer): boolean {
  return isUtf8(bytes) && !bytes.includes(0)
}
