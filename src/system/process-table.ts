import {execFileSync} from 'node:child_process'
import {readdirSync, readFileSync, readlinkSync} from 'node:fs'

/** A pid alone may have been reused. With its start time it names one process. */
export interface ProcessId {
  pid: number
  started: string
}

export interface ProcessEntry extends ProcessId {
  name: string
  parent: number
  session: number
  environment(): string[]
  cwd(): string | undefined
}

/** With `fromPid`, a pid given out a moment ago, the processes from before it may be left out. */
export function listProcesses(fromPid?: number): ProcessEntry[] {
  if (process.platform !== 'linux') return fromPs(['-ax'])
  const boot = bootId()
  const pids = readdirSync('/proc').map(Number).filter(Number.isInteger)
  const lastPid = Number(ifReadable(() => readFileSync('/proc/sys/kernel/ns_last_pid', 'utf8')))
  // If the counter has wrapped round, or cannot be read, any pid may be a new one.
  const isNew = (pid: number): boolean => fromPid === undefined || !(lastPid >= fromPid) || pid >= fromPid
  return pids.filter(isNew).flatMap((pid) => fromProc(pid, boot) ?? [])
}

export function identify(pid: number): ProcessId | undefined {
  const entry = process.platform === 'linux' ? fromProc(pid, bootId()) : fromPs(['-p', String(pid)])[0]
  return entry && {pid, started: entry.started}
}

export function isAlive({pid, started}: ProcessId): boolean {
  return identify(pid)?.started === started
}

// A process may end, or turn out to be another user's, between any two reads.
function ifReadable(read: () => string): string | undefined {
  try {
    return read()
  } catch {
    return undefined
  }
}

function bootId(): string {
  return ifReadable(() => readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim()) ?? ''
}

function fromProc(pid: number, boot: string): ProcessEntry | undefined {
  const stat = ifReadable(() => readFileSync(`/proc/${pid}/stat`, 'utf8'))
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
    environment: () => ifReadable(() => readFileSync(`/proc/${pid}/environ`, 'utf8'))?.split('\0') ?? [],
    cwd: () => ifReadable(() => readlinkSync(`/proc/${pid}/cwd`)),
  }
}

// The ps of macOS does not tell the session, so the process group stands in for it.
function fromPs(selection: string[]): ProcessEntry[] {
  const args = [...selection, '-Eww', '-o', 'pid=,ppid=,pgid=,stat=,lstart=,command=']
  const env = {LC_ALL: 'C', TZ: 'UTC'}
  const table = ifReadable(() => execFileSync('/bin/ps', args, {encoding: 'utf8', env, maxBuffer: 2 ** 28}))
  return (table ?? '').split('\n').flatMap((row) => {
    const [pid, parent, group, state, ...rest] = row.trim().split(/\s+/)
    if (!state || state.startsWith('Z')) return []
    return {
      pid: Number(pid),
      name: rest[5]?.split('/').at(-1) ?? '',
      parent: Number(parent),
      session: Number(group),
      started: rest.slice(0, 5).join(' '),
      environment: () => rest.slice(5),
      cwd: () => undefined,
    }
  })
}

/** False too where start times do not tell. */
export function isSameBoot(a: string, b: string): boolean {
  return a.split('/')[0] === b.split('/')[0]
}

/** False too where start times do not tell. */
export function startedBefore(a: ProcessId, b: ProcessId): boolean {
  return Number(a.started.split('/')[1]) < Number(b.started.split('/')[1])
}
