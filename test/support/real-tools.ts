import {symlinkSync} from 'node:fs'
import {join} from 'node:path'
import {checkout} from '../../scripts/bundle.js'

/** Puts programs from our own node_modules on a scratch project's PATH. */
export function withTools(project, ...names: string[]) {
  for (const name of names) symlinkSync(join(checkout, 'node_modules/.bin', name), join(project.bin, name))
  return project
}
