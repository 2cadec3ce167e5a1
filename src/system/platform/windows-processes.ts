import {type SpawnSyncReturns, spawnSync} from 'node:child_process'
import {codeOf} from '../../model/problem'
import {childEnvironment} from '../child-environment'
import type {Command, ProcessControl} from './platform'
import {type ProcessEntry, type ProcessId, type Tenure, unreadableTable} from './processes'
import {powershell} from './windows-commands'

/** Start times are FILETIMEs: ticks of 100 ns since 1601. */
const ticksPerMs = 10_000n
const msFrom1601To1970 = 11_644_473_600_000n
const trustMs = 2000

export function windowsProcesses(): ProcessControl {
  const list = (): ProcessEntry[] => query()
  const identify = (pid: number): ProcessId | undefined => {
    const started = exists(pid) ? query(pid)[0]?.started : undefined
    return started ? {pid, started} : undefined
  }
  let lastSeen: (ProcessId & {at: number}) | undefined
  return {
    list,
    identify,
    identifyLeader: () => undefined,
    isAlive({pid, started}) {
      // Callers poll and PowerShell is slow to start, so while the pid is never seen free its start time is trusted.
      const wasJustSeen = lastSeen?.pid === pid && lastSeen.started === started && Date.now() - lastSeen.at < trustMs
      const alive = wasJustSeen ? exists(pid) : identify(pid)?.started === started
      lastSeen = alive ? {pid, started, at: Date.now()} : undefined
      return alive
    },
    membersOf: ({tenure}, known) => (tenure ? provenMembers(list(), tenure, known) : []),
    end(members) {
      if (members.length > 0) run(endCommand(members))
    },
    // A console of its own, with no window. A detached child has none, and so each of its children would open one.
    apart: {detached: false, windowsHide: true},
    stopSignals: ['SIGINT', 'SIGBREAK', 'SIGHUP'],
  }
}

/**
 * Windows reuses pids at once, and an orphan goes on naming its parent's. So a process counts as a child only if it
 * started while that pid was a member's. Parents come first.
 */
export function provenMembers(
  table: readonly ProcessEntry[],
  {pid, from, until}: Tenure,
  known: ReadonlyMap<number, string>,
): ProcessEntry[] {
  const isRoot = (entry: ProcessEntry): boolean => {
    if (known.get(entry.pid) === entry.started) return true
    // Until we have seen it exit, our handle keeps the pid from being reused.
    if (entry.pid === pid) return until === undefined
    const started = Number(BigInt(entry.started) / ticksPerMs - msFrom1601To1970)
    return entry.parent === pid && started > from && (until === undefined || started < until)
  }
  // A console's host goes with its last program.
  const candidates = table.filter(({name}) => name !== 'conhost')
  const members = new Set(candidates.filter(isRoot))
  for (const member of members) {
    for (const entry of candidates)
      if (entry.parent === member.pid && BigInt(entry.started) >= BigInt(member.started)) members.add(entry)
  }
  return [...members].sort((a, b) => Number(BigInt(a.started) - BigInt(b.started)))
}

function listCommand(pid?: number): Command {
  const filter = pid === undefined ? '' : ` -Filter 'ProcessId=${pid}'`
  const row = "'{0} {1} {2} {3}' -f $_.ProcessId, $_.ParentProcessId, $_.CreationDate.ToFileTimeUtc(), $_.Name"
  return powershell(`Get-CimInstance Win32_Process${filter} | Where-Object CreationDate | ForEach-Object { ${row} }`)
}

export function parseProcesses(output: string): ProcessEntry[] {
  return [...output.matchAll(/^(\d+) (\d+) (\d+) (.*)/gm)].map(([, pid, parent, started = '', file = '']) => ({
    pid: Number(pid),
    parent: Number(parent),
    started,
    name: file.toLowerCase().replace(/\.exe$/, ''),
    environment: () => [],
    cwd: () => undefined,
  }))
}

/** The table is old by now. Each process is opened, which pins its pid, and is ended only if its start time agrees. */
function endCommand(members: readonly ProcessId[]): Command {
  // Well within the length of a command line. The rest are found again.
  const pairs = members.slice(0, 500).map(({pid, started}) => `'${pid} ${BigInt(started)}'`)
  const steps = [
    "$id, $started = $pair -split ' '",
    '$process = Get-Process -Id $id',
    '$null = $process.Handle',
    '$apart = $process.StartTime.ToFileTimeUtc() - [long]$started',
    // The table's times are cut to the microsecond.
    'if ($apart -gt -10 -and $apart -lt 10) { Stop-Process -InputObject $process -Force }',
  ]
  return powershell(`foreach ($pair in ${pairs.join(', ')}) { try { ${steps.join('; ')} } catch {} }`)
}

function query(pid?: number): ProcessEntry[] {
  const {error, status, stdout, stderr} = run(listCommand(pid))
  if (status === 0) return parseProcesses(stdout)
  throw unreadableTable('PowerShell', error?.message ?? (stderr.trim().split(/\r?\n/)[0] || `exit code ${status}`))
}

function run({command, args}: Command): SpawnSyncReturns<string> {
  return spawnSync(command, args, {env: childEnvironment(), encoding: 'utf8', windowsHide: true, timeout: 60_000})
}

function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return codeOf(error) === 'EPERM'
  }
}
