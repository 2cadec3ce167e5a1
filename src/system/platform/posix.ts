import {spawnSync} from 'node:child_process'
import {accessSync, constants, renameSync, statSync} from 'node:fs'
import {homedir} from 'node:os'
import {join} from 'node:path'
import {isatty, ReadStream} from 'node:tty'
import {cli} from '../../model/text'
import type {Platform, Terminal} from './platform'

/** What Linux and macOS have in common. */
export const posix: Omit<Platform, 'processes' | 'terminal' | 'notifier' | 'openers'> = {
  shell: (commandLine) => ({command: '/bin/sh', args: ['-c', commandLine]}),
  locate: (program) => program,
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

/**
 * Not Node's raw mode, which swallows Ctrl+C and Ctrl+Z, and whose reset at exit stops a job that has since been
 * put in the background.
 */
export function posixTerminal(inForeground: () => boolean): Terminal {
  return {
    inForeground,
    takeKeys() {
      const settings = stty('-g')
      if (settings === undefined || !isatty(0) || stty('-icanon', '-echo', 'min', '1') === undefined) return undefined
      const input = new ReadStream(0)
      const release = (): void => {
        input.destroy()
        // Otherwise the shell has the terminal, and has set it to its own liking.
        if (inForeground()) stty(settings)
      }
      return {input, release}
    },
  }
}

function stty(...args: string[]): string | undefined {
  // Neither a second Ctrl+C nor losing the foreground just now may keep it from finishing.
  const script = 'trap "" INT TSTP TTOU; exec stty "$@"'
  const {status, stdout} = spawnSync('/bin/sh', ['-c', script, 'sh', ...args], {
    stdio: [0, 'pipe', 'ignore'],
    env: {PATH: `/bin:/usr/bin:${process.env.PATH}`},
    encoding: 'utf8',
  })
  return status === 0 ? stdout.trim() : undefined
}
