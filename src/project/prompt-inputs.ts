import {existsSync, statSync} from 'node:fs'
import {join, resolve} from 'node:path'
import {Problem} from '../model/problem'
import {count} from '../model/text'
import {filesBelow} from '../system/files'
import type {Reference} from '../templates/prompts'
import {compileUserTemplate, type UserTemplate} from '../templates/user-template'
import {maxMegabytes} from './size-limits'
import {readUserFile} from './user-file'

/** The text of a file that a flag names. */
export function readInput(flag: string, file: string): string {
  const text = existsSync(file) && !statSync(file).isDirectory() ? readUserFile(file, maxMegabytes.prompt) : undefined
  if (text === undefined) throw new Problem(`${flag}: there is no file ${file}.`, 'Check the path.')
  if (!text.trim()) throw new Problem(`${flag}: ${file} is empty.`, 'Write the text into it first.')
  return text.replaceAll('\r\n', '\n')
}

export function loadTemplate(file: string | undefined): UserTemplate | undefined {
  return file === undefined ? undefined : compileUserTemplate(file, readInput('--prompt-template', file))
}

/** Paths are absolute, since an agent may work in a copy of the tree. */
export function describeReferences(paths: readonly string[] = []): Reference[] {
  return paths.map((typed) => {
    const path = resolve(typed)
    if (!existsSync(path)) throw new Problem(`--reference: there is no file or folder ${typed}.`, 'Check the path.')
    if (!statSync(path).isDirectory()) return {path, size: formatSize(statSync(path).size)}
    const files = filesBelow(path, (name) => name === '.git')
    const bytes = files.reduce((sum, name) => sum + statSync(join(path, name)).size, 0)
    return {path, size: `${count(files.length, 'file')}, ${formatSize(bytes)}`}
  })
}

function formatSize(bytes: number): string {
  if (bytes < 1000) return count(bytes, 'byte')
  return bytes < 1e6 ? `${Math.round(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`
}
