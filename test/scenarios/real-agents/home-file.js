import {mkdirSync, writeFileSync} from 'node:fs'
import {dirname, join} from 'node:path'

/** Writes an agent's settings into the scratch HOME that the harness gave this process. */
export function writeHomeFile(path, text) {
  const file = join(process.env.HOME, path)
  mkdirSync(dirname(file), {recursive: true})
  writeFileSync(file, text)
}
