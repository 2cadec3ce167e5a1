import {setTimeout as sleep} from 'node:timers/promises'
import {count} from '../model/text'
import {sendRequest} from '../project/inbox'
import {type Project, requirePlace} from '../project/locate'
import {activeRun, takeEditLock} from '../project/lock'
import {readRecoveryRecord} from '../project/recovery-record'
import {endOrphans} from '../run/orphans'
import {platform} from '../system/platform/current'

const longestWaitMs = 60_000

/** Returns what to tell the user. Unless the task may finish first, it waits for the run to end. */
export async function stopRun(afterTask: boolean): Promise<string> {
  const project = requirePlace()
  const holder = activeRun(project)
  if (!holder) return stopOrphans(project)
  const answer = await sendRequest(holder, {type: 'stop', afterTask})
  if (afterTask && answer) return answer.message
  for (let waited = 0; waited < longestWaitMs; waited += 100) {
    if (!platform.processes.isAlive(holder)) return `Stopped run ${holder.runId}.`
    await sleep(100)
  }
  return `Run ${holder.runId} is still saving its work. Run this command again to hurry it.`
}

/** The agent of a crashed run may still be editing, and spending. */
async function stopOrphans(project: Project): Promise<string> {
  if (!readRecoveryRecord(project)) return 'No run is active.'
  // Read again under the lock, when it can be no live run's.
  takeEditLock(project)
  const crashed = readRecoveryRecord(project)
  const ended = crashed ? await endOrphans(project, crashed) : 0
  if (ended === 0) return 'No run is active.'
  return `Ended ${count(ended, 'process', 'processes')} that a crashed run had left. The next run saves its work.`
}
