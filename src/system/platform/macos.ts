import {spawnSync} from 'node:child_process'
import {childEnvironment} from '../child-environment'
import type {Platform} from './platform'
import {posix, posixTerminal} from './posix'
import {posixProcesses} from './posix-processes'
import {psTable} from './ps-table'

const appleScript = ['on run argv', 'display notification (item 2 of argv) with title (item 1 of argv)', 'end run']

export const macos: Platform = {
  ...posix,
  processes: posixProcesses(psTable('-E')),
  terminal: posixTerminal(inForeground),
  notifier: (title, body) => ({
    command: 'osascript',
    args: [...appleScript.flatMap((line) => ['-e', line]), '--', title, body],
  }),
  openers: (file) => [{command: 'open', args: [file]}],
}

function inForeground(): boolean {
  const {stdout} = spawnSync('/bin/ps', ['-o', 'stat=', '-p', String(process.pid)], {
    env: childEnvironment(),
    encoding: 'utf8',
  })
  return stdout?.includes('+') === true
}
