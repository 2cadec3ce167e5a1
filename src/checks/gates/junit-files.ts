import {statSync} from 'node:fs'
import {basename, resolve} from 'node:path'
import {homeName} from '../../project/locate'
import {filesBelow, readText} from '../../system/files'

const skipped = new Set(['.git', 'node_modules', '.venv', homeName])
const maxBytes = 20e6
/** A file's time comes from a coarser clock than ours. */
const clockSlackMs = 20

/** The JUnit reports that a gate has written since `start`: in the project, or where its command says. */
export function junitFiles(dir: string, command: string, start: number): string[] {
  const inProject = filesBelow(dir, (path) => skipped.has(basename(path))).filter((path) => path.endsWith('.xml'))
  const files = new Set([...inProject, ...(command.match(/[^\s='"]+\.xml\b/g) ?? [])].map((path) => resolve(dir, path)))
  return [...files].flatMap((file) => {
    const stats = statSync(file, {throwIfNoEntry: false})
    const isFresh = stats?.isFile() && stats.mtimeMs >= start - clockSlackMs && stats.size <= maxBytes
    const text = isFresh ? readText(file) : undefined
    return text?.includes('<testsuite') ? text : []
  })
}
