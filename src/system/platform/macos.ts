import {type SpawnSyncReturns, spawnSync} from 'node:child_process'
import {childEnvironment} from '../child-environment'
import type {Platform} from './platform'
import {posix, posixTerminal} from './posix'
import {type ProcessTable, posixProcesses} from './posix-processes'
import {type ProcessEntry, unreadableTable} from './processes'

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

interface Row extends Omit<ProcessEntry, 'environment' | 'cwd'> {
  /** The command line, and after it the environment if that was asked for. */
  words: string[]
}

/** The process table as `ps` tells it. `withEnvironment` is the option that makes it add each process's variables. */
export function psTable(withEnvironment: string): ProcessTable {
  const entries = (selection: string[]): ProcessEntry[] => {
    let longRows: Map<number, Row> | undefined
    return ps(selection).map(({words, ...row}) => ({
      ...row,
      environment() {
        longRows ??= new Map(ps([...selection, withEnvironment]).map((long) => [long.pid, long]))
        const long = longRows.get(row.pid)
        // ps does not say where the arguments end, and a `grep` for our mark is not ours.
        return long?.started === row.started ? long.words.filter((word) => !words.includes(word)) : []
      },
      cwd: () => cwdOf(row.pid),
    }))
  }
  return {
    list: () => entries(['-A']),
    find: (pid) => entries(['-p', String(pid)])[0],
    // Start times are those of a clock that may be set, and only to the second.
    isSameBoot: () => false,
    startedBefore: () => false,
  }
}

function ps(selection: string[]): Row[] {
  // The ps of macOS does not tell the session, so the process group stands in for it.
  const columns = ['pid', 'ppid', 'pgid', 'stat', 'lstart', 'command'].flatMap((column) => ['-o', `${column}=`])
  const {error, signal, stdout} = run('ps', ['-ww', ...columns, ...selection])
  // The Ctrl+C that is meant for us reaches it too.
  if (signal === 'SIGINT') return ps(selection)
  if (error || signal) throw unreadableTable('ps', error?.message ?? String(signal))
  return parsePs(stdout)
}

export function parsePs(output: string): Row[] {
  return output.split('\n').flatMap((line) => {
    const [, pid, parent, group, state, started, command = ''] =
      line.match(/^ *(\d+) +(\d+) +(\d+) +(\S+) +(\w{3} \w{3} +\d+ [\d:]{8} \d{4}) *(.*)/) ?? []
    if (!started || state?.startsWith('Z')) return []
    const words = command.split(' ')
    const name = words[0]?.split('/').at(-1) ?? ''
    return {pid: Number(pid), parent: Number(parent), session: Number(group), started, name, words}
  })
}

function cwdOf(pid: number): string | undefined {
  const {stdout} = run('lsof', ['-a', '-d', 'cwd', '-Fn', '-p', String(pid)])
  // A name with a backslash has been escaped, as any that is not ASCII is, and so counts as unknown.
  return stdout?.match(/^n(\/[^\\\n]*)$/m)?.[1]
}

function run(program: string, args: string[]): SpawnSyncReturns<string> {
  const env = {PATH: '/bin:/usr/bin:/usr/sbin', LC_ALL: 'C', TZ: 'UTC'}
  return spawnSync(program, args, {encoding: 'utf8', env, maxBuffer: 2 ** 28})
}
