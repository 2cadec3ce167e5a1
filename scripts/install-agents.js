import {execFileSync} from 'node:child_process'
import {existsSync, mkdirSync, renameSync, rmSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {chosenAgents, folderOf, packagesOf, programOf, releaseOf} from './agent-pins.js'

process.umask(0o022)
for (const id of chosenAgents(process.argv.slice(2))) {
  if (!existsSync(programOf(id))) install(packagesOf(id), folderOf(id))
  console.log(`${id}: ${programOf(id)}`)
}

/** Renamed into place at the end, so that an interrupted install is not taken for a finished one. */
function install(packages, folder) {
  const partial = `${folder}.partial`
  for (const path of [folder, partial]) rmSync(path, {recursive: true, force: true})
  mkdirSync(partial, {recursive: true})
  // Several of these packages put their program in place with an install script, which npm 12 runs only if allowed.
  const allowScripts = Object.fromEntries(packages.map((pin) => [releaseOf(pin).name, true]))
  writeFileSync(join(partial, 'package.json'), JSON.stringify({private: true, allowScripts}))
  execFileSync('npm', ['install', '--no-audit', '--no-fund', '--save-exact', ...packages], {
    cwd: partial,
    stdio: 'inherit',
  })
  renameSync(partial, folder)
}
