import {unlessFails} from '../../model/problem'
import type {ProcessControl} from './platform'
import type {Family, ProcessEntry, ProcessId} from './processes'

export interface ProcessTable extends Pick<ProcessControl, 'list'> {
  find(pid: number): ProcessEntry | undefined
  /** False too where start times do not tell. */
  isSameBoot(a: ProcessId, b: ProcessId): boolean
  /** False too where start times do not tell. */
  startedBefore(a: ProcessId, b: ProcessId): boolean
}

/** Each child begins a session. Its family is that session, its descendants, and all that carry its mark. */
export function posixProcesses(table: ProcessTable): ProcessControl {
  const identify = (pid: number): ProcessId | undefined => {
    const entry = table.find(pid)
    return entry && {pid, started: entry.started}
  }
  return {
    list: table.list,
    identify,
    identifyLeader: identify,
    isAlive: ({pid, started}) => identify(pid)?.started === started,
    membersOf: (family, known) => membersOf(table, family, known),
    end(members, force) {
      // One may have ended by itself meanwhile.
      for (const {pid} of members) unlessFails(() => process.kill(pid, force ? 'SIGKILL' : 'SIGTERM'))
    },
    apart: {detached: true},
    stopSignals: ['SIGINT', 'SIGTERM', 'SIGHUP'],
  }
}

function membersOf(
  {list, isSameBoot, startedBefore}: ProcessTable,
  {marks, leaders, eldest, isBrief, vouchFor}: Family,
  known: ReadonlyMap<number, string>,
): ProcessEntry[] {
  const entries = list(isBrief ? eldest?.pid : undefined)
  const byPid = new Map(entries.map((entry) => [entry.pid, entry]))
  const inOurSession = (entry: ProcessEntry): boolean =>
    leaders.some((ours) => {
      if (entry.session !== ours.pid) return false
      const leader = byPid.get(ours.pid)
      return leader ? leader.started === ours.started : !vouchFor || (isSameBoot(ours, entry) && vouchFor(entry))
    })

  // We may ourselves have been started from a shell that inherited the mark.
  const spared = lineage(process.pid, byPid)
  const others = entries.filter((entry) => !spared.has(entry) && !(eldest && startedBefore(entry, eldest)))

  const members = new Set(
    others.filter(
      (entry) =>
        known.get(entry.pid) === entry.started ||
        inOurSession(entry) ||
        entry.environment().some((variable) => marks.includes(variable)),
    ),
  )
  for (const member of members) {
    for (const entry of others) if (entry.parent === member.pid) members.add(entry)
  }
  return [...members].sort((a, b) => lineage(a.pid, byPid).size - lineage(b.pid, byPid).size)
}

/** A process and its ancestors. */
function lineage(pid: number, byPid: ReadonlyMap<number, ProcessEntry>): Set<ProcessEntry> {
  const line = new Set<ProcessEntry>()
  for (let entry = byPid.get(pid); entry && !line.has(entry); entry = byPid.get(entry.parent)) line.add(entry)
  return line
}
