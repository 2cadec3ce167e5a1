import {setTimeout as sleep} from 'node:timers/promises'
import {Problem} from '../../model/problem'
import {liveHolder, takeLock} from '../../project/lock'
import {allSchedules, lastNight, type Schedule, scheduleLock} from '../../project/schedules'

const pollMs = 1000
/** For a project that starts in the same minute to show up. */
const graceMs = 10_000

/** Marks this process as the schedule's night. False if the one before is still under way. */
export function beginNight({name}: Schedule): boolean {
  return tryLock(name)
}

/**
 * Waits until no other scheduled build of this user's is at work. The turn is a lock, so it ends with this process,
 * however that dies. False if `giveUp` says so first.
 */
export async function awaitTurn(schedule: Schedule, giveUp: () => boolean): Promise<boolean> {
  const graceEnds = performance.now() + graceMs
  const isThere = ({name, time}: Schedule): boolean =>
    liveHolder(scheduleLock(name)) !== undefined || (time === schedule.time && performance.now() < graceEnds)
  while (!giveUp()) {
    const ahead = allSchedules().filter((other) => rankOf(other) < rankOf(schedule))
    if (!ahead.some(isThere) && tryLock('turn')) return true
    await sleep(pollMs)
  }
  return false
}

/** Whose last night ended first goes first, so that one long plan does not take every night. */
function rankOf({name}: Schedule): string {
  return `${lastNight(name)?.endedAt ?? ''} ${name}`
}

function tryLock(name: string): boolean {
  try {
    takeLock(scheduleLock(name), {runId: `night-${process.pid}`, mode: 'night', inbox: ''})
    return true
  } catch (error) {
    if (error instanceof Problem) return false
    throw error
  }
}
