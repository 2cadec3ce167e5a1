import {setTimeout as sleep} from 'node:timers/promises'
import {isSameBoot, listProcesses, type ProcessEntry, type ProcessId, startedBefore} from './process-table'

/** How to recognise the processes that we started, and the ones that those started. */
export interface Family {
  /** `NAME=value`, unique to the family and inherited through the environment. */
  marks: readonly string[]
  /** Children of ours that each began a session. */
  leaders: readonly ProcessId[]
  /** No member started before this one, so older processes need not be looked into. */
  eldest?: ProcessId
  /** The eldest is too young for pids to have come full circle, so no member has a lower one. */
  isBrief?: boolean
  /** Asked of a process in a session whose leader has gone, since the session's number may have been reused. */
  vouchFor?: (entry: ProcessEntry) => boolean
}

const graceMs = 3000
const giveUpMs = 8000

/** SIGTERM, then SIGKILL after a grace period, or as soon as `hurry` aborts. Returns how many processes it found. */
export async function endFamily(family: Family, hurry?: AbortSignal): Promise<number> {
  // Remembered, because a process whose parent we end is no longer anyone's descendant.
  const signalled = new Map<number, string>()
  const start = performance.now()
  for (;;) {
    const members = membersOf(family, signalled)
    const waited = performance.now() - start
    if (members.length === 0 || waited > giveUpMs) return signalled.size
    const force = hurry?.aborted || waited > graceMs
    for (const {pid, started} of members) {
      if (force || signalled.get(pid) !== started) send(pid, force ? 'SIGKILL' : 'SIGTERM')
      signalled.set(pid, started)
    }
    await sleep(25)
  }
}

function membersOf({marks, leaders, eldest, isBrief, vouchFor}: Family, known: Map<number, string>): ProcessEntry[] {
  const table = listProcesses(isBrief ? eldest?.pid : undefined)
  const byPid = new Map(table.map((entry) => [entry.pid, entry]))
  const inOurSession = (entry: ProcessEntry): boolean =>
    leaders.some(({pid, started}) => {
      if (entry.session !== pid) return false
      const leader = byPid.get(pid)
      return leader ? leader.started === started : !vouchFor || (isSameBoot(started, entry.started) && vouchFor(entry))
    })

  // We may ourselves have been started from a shell that inherited the mark.
  const spared = new Set<ProcessEntry>()
  for (let entry = byPid.get(process.pid); entry && !spared.has(entry); entry = byPid.get(entry.parent))
    spared.add(entry)
  const others = table.filter((entry) => !spared.has(entry) && !(eldest && startedBefore(entry, eldest)))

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
  return [...members]
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal)
  } catch {
    // It ended by itself meanwhile.
  }
}
