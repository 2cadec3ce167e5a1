import {setTimeout as sleep} from 'node:timers/promises'
import {platform} from './platform/current'
import type {Family} from './platform/processes'

const graceMs = 3000
const giveUpMs = 8000

/** Asks them to end, and forces them after a grace period or once `hurry` aborts. Returns how many it found. */
export async function endFamily(
  family: Family,
  hurry?: AbortSignal,
  {membersOf, end} = platform.processes,
): Promise<number> {
  // Remembered, because a process whose parent we end is no longer anyone's descendant.
  const signalled = new Map<number, string>()
  let start: number | undefined
  for (;;) {
    const members = membersOf(family, signalled)
    // From the first look on, however long that took.
    start ??= performance.now()
    const waited = performance.now() - start
    if (members.length === 0 || waited > giveUpMs) return signalled.size
    const force = hurry?.aborted || waited > graceMs
    end(force ? members : members.filter(({pid, started}) => signalled.get(pid) !== started), force)
    for (const {pid, started} of members) signalled.set(pid, started)
    await sleep(25)
  }
}
