import {basename, delimiter, resolve} from 'node:path'
import which from 'which'

/**
 * A program's full path. A bare name is looked for only in the folders that the PATH names. Left to itself, `which`
 * tries the current folder first on Windows, and for an empty entry anywhere. That folder is the agent's.
 */
export function findProgram(name: string): string | undefined {
  const folders = basename(name) === name ? (process.env.PATH ?? '').split(delimiter).filter(Boolean) : ['.']
  for (const folder of folders) {
    const found = which.sync(resolve(folder.replace(/^"(.*)"$/, '$1'), name), {nothrow: true})
    if (found) return found
  }
  return undefined
}
