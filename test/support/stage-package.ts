import {chmodSync, cpSync, mkdtempSync, rmSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {join} from 'node:path'
import {bundle, checkout} from '../../scripts/bundle.js'

/** Tests drive the program as it ships: a fresh bundle with no node_modules beside it, readable by any user. */
export default async function stagePackage(project) {
  const folder = mkdtempSync(join(tmpdir(), 'ralph-package-'))
  chmodSync(folder, 0o755)
  for (const name of ['package.json', 'bin']) cpSync(join(checkout, name), join(folder, name), {recursive: true})
  await bundle(folder)
  project.provide('bin', join(folder, 'bin/run.js'))
  return () => rmSync(folder, {recursive: true, force: true})
}
