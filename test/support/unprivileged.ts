import {copyFileSync} from 'node:fs'
import {join} from 'node:path'
import {execaSync} from 'execa'
import type {Scratch} from './scratch'

export const isRoot = process.getuid?.() === 0
const nobody = 65534

/** Runs the program as a user whom permissions bind, which root is not. `prepare` runs once that user owns the folder. */
export function unprivileged(project: Scratch, command: string, prepare = 'true') {
  if (isRoot) {
    // The checkout may be closed to other users.
    const standIn = join(project.bin, 'stand-in.mjs')
    if (project.env.RALPH_CLAUDE_BINARY !== standIn) copyFileSync(project.env.RALPH_CLAUDE_BINARY, standIn)
    project.env.RALPH_CLAUDE_BINARY = standIn
    project.write('../home/.gitconfig', '[safe]\n\tdirectory = *\n')
    execaSync('chown', ['-hR', `${nobody}:${nobody}`, project.root])
  }
  project.sh(prepare)
  return project.cli(command, isRoot ? {uid: nobody, gid: nobody} : {})
}
