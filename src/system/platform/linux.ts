import {readdirSync, readFileSync, readlinkSync} from 'node:fs'
import {unlessFails} from '../../model/problem'
import {cli} from '../../model/text'
import type {Command, Platform} from './platform'
import {posix, posixTerminal} from './posix'
import {posixProcesses} from './posix-processes'
import type {ProcessEntry} from './processes'

export const linux: Platform = {
  ...posix,
  processes: posixProcesses({
    list,
    find: (pid) => fromProc(pid, bootId()),
    isSameBoot: (a, b) => a.started.split('/')[0] === b.started.split('/')[0],
    startedBefore: (a, b) => Number(a.started.split('/')[1]) < Number(b.started.split('/')[1]),
  }),
  terminal: posixTerminal(inForeground),
  notifier,
  openers: (file) => ['wslview', 'xdg-open'].map((command) => ({command, args: [file]})),
}

function list(fromPid?: number): ProcessEntry[] {
  const boot = bootId()
  const pids = readdirSync('/proc').map(Number).filter(Number.isInteger)
  const lastPid = Number(unlessFails(() => readFileSync('/proc/sys/kernel/ns_last_pid', 'utf8')))
  // If the counter has wrapped round, or cannot be read, any pid may be a new one.
  const isNew = (pid: number): boolean => fromPid === undefined || !(lastPid >= fromPid) || pid >= fromPid
  return pids.filter(isNew).flatMap((pid) => fromProc(pid, boot) ?? [])
}

// A process may end, or turn out to be another user's, between any two reads.
function fromProc(pid: number, boot: string): ProcessEntry | undefined {
  const stat = unlessFails(() => readFileSync(`/proc/${pid}/stat`, 'utf8'))
  if (!stat) return undefined
  const nameEnd = stat.lastIndexOf(')')
  const [state, parent, , session, ...rest] = stat.slice(nameEnd + 2).split(' ')
  if (state === 'Z' || state === 'X') return undefined
  return {
    pid,
    name: stat.slice(stat.indexOf('(') + 1, nameEnd),
    parent: Number(parent),
    session: Number(session),
    started: `${boot}/${rest[15]}`,
    environment: () => unlessFails(() => readFileSync(`/proc/${pid}/environ`, 'utf8'))?.split('\0') ?? [],
    cwd: () => unlessFails(() => readlinkSync(`/proc/${pid}/cwd`)),
  }
}

function bootId(): string {
  return unlessFails(() => readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim()) ?? ''
}

function inForeground(): boolean {
  const stat = unlessFails(() => readFileSync('/proc/self/stat', 'utf8')) ?? ''
  const [, , group, , , foreground] = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
  return group !== undefined && group === foreground
}

function notifier(title: string, body: string): Command {
  // notify-send reads backslash escapes in the body, and the desktop then reads markup.
  const text = body.replaceAll('\\', '\\\\').replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
  return {command: 'notify-send', args: [`--app-name=${cli}`, '--', title, text]}
}
