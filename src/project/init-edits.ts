import {rmSync} from 'node:fs'
import {join} from 'node:path'
import * as z from 'zod'
import {readText} from '../system/files'
import {digest, type Project} from './locate'
import {stateFile} from './state-file'

const fileName = 'init-edits.json'
const noted = stateFile(fileName, z.record(z.string(), z.string()), {})

/**
 * Notes files outside our folder that held no change of the user's before `init` wrote to them. They join the
 * scaffold's commit, and do not count as uncommitted work. Paths are from the repository's root.
 */
export function noteInitEdits(project: Project, paths: readonly string[]): void {
  const digests = Object.fromEntries(paths.map((path) => [path, digestOf(project, path)]))
  noted.write(project, {...noted.read(project), ...digests})
}

/** The noted files that are still as `init` left them. */
export function initEdits(project: Project): string[] {
  return Object.entries(noted.read(project)).flatMap(([path, left]) => (digestOf(project, path) === left ? path : []))
}

export function forgetInitEdits(project: Project): void {
  rmSync(join(project.state, fileName), {force: true})
}

function digestOf({repository, dir}: Project, path: string): string {
  return digest(readText(join(repository?.root ?? dir, path)) ?? '')
}
