import {accessSync, constants, renameSync, statSync} from 'node:fs'
import {homedir} from 'node:os'
import {join} from 'node:path'
import {cli} from '../../model/text'
import type {Platform} from './platform'

/** What Linux and macOS have in common. */
export const posix: Omit<Platform, 'processes' | 'terminal' | 'notifier' | 'openers'> = {
  shell: (commandLine) => ({command: '/bin/sh', args: ['-c', commandLine]}),
  startable: (command) => command,
  // Through the shell, which like git runs a hook that has no #! line.
  gitHook: (file) => (isExecutable(file) ? {command: '/bin/sh', args: ['-c', '"$0" "$@"', file]} : undefined),
  sharesPathsWithSandboxes: true,
  python: {inVenv: '.venv/bin/python', onPath: 'python3'},
  rename: renameSync,
  userFolders: () => ({config: join(homedir(), '.config'), state: join(homedir(), '.local', 'state')}),
  sleepInhibitors: [
    {command: 'caffeinate', args: ['-i', '-s', 'cat']},
    {command: 'systemd-inhibit', args: ['--what=idle:sleep', `--who=${cli}`, '--why=A run is under way', 'cat']},
  ],
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK)
    return statSync(file).isFile()
  } catch {
    return false
  }
}
