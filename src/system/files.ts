import {lstatSync, mkdirSync, readdirSync, readFileSync, realpathSync, rmSync, statSync, writeFileSync} from 'node:fs'
import {dirname, join} from 'node:path'
import type * as z from 'zod'
import {codeOf, unlessFails} from '../model/problem'
import {bytesOf} from './file-names'
import {platform} from './platform/current'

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

const halfWritten = '.ralph-partial'

/**
 * Whatever happens meanwhile, the file is whole: old or new. Not write-file-atomic, which takes the short write of a
 * filling disk for a complete one.
 */
export function writeWhole(file: string, content: string | Buffer, mode?: number): void {
  mkdirSync(dirname(file), {recursive: true})
  const target = unlessMissing(() => realpathSync.native(file)) ?? file
  const partial = `${target}.${process.pid}${halfWritten}`
  try {
    writeFileSync(partial, content, {mode: mode ?? statSync(target, {throwIfNoEntry: false})?.mode, flush: true})
    platform.rename(partial, target)
  } catch (error) {
    rmSync(partial, {force: true})
    throw error
  }
}

export function copyWhole(from: string, to: string): void {
  writeWhole(to, readFileSync(from), statSync(from).mode)
}

/** What `writeWhole` leaves behind if it is killed. */
export function isHalfWritten(file: string): boolean {
  return file.endsWith(halfWritten)
}

/** Changes whenever the file does. Empty for a missing file, and the error's code for one that is out of reach. */
export function stampOf(file: string): string {
  try {
    const stats = unlessMissing(() => lstatSync(bytesOf(file), {bigint: true, throwIfNoEntry: false}))
    return stats ? `${stats.ino}:${stats.size}:${stats.ctimeNs}` : ''
  } catch (error) {
    return codeOf(error) ?? 'unreadable'
  }
}

/** The regular files below `folder`, as paths from it. `skip` is asked about folders too. */
export function filesBelow(folder: string, skip = (_path: string): boolean => false, prefix = ''): string[] {
  const entries = unlessMissing(() => readdirSync(join(folder, prefix), {withFileTypes: true})) ?? []
  return entries.flatMap((entry) => {
    const path = prefix + entry.name
    if (skip(path)) return []
    if (entry.isDirectory()) return filesBelow(folder, skip, `${path}/`)
    return entry.isFile() ? path : []
  })
}

/** A file of ours that may be missing, or cut short by a power loss. */
export function readRecord<Value>(file: string, schema: z.ZodType<Value>): Value | undefined {
  return parseRecord(readText(file) ?? '', schema)
}

export function parseRecord<Value>(text: string, schema: z.ZodType<Value>): Value | undefined {
  return unlessFails(() => schema.parse(JSON.parse(text)))
}
