import {setTimeout as sleep} from 'node:timers/promises'
import {sendRequest} from '../project/inbox'
import {requirePlace} from '../project/locate'
import {activeRun} from '../project/lock'
import {platform} from '../system/platform/current'

const patienceMs = 60_000

/** Returns what to tell the user. Unless the task may finish first, it waits for the run to end. */
export async function stopRun(afterTask: boolean): Promise<string> {
  const holder = activeRun(requirePlace())
  if (!holder) return 'No run is active.'
  const answer = await sendRequest(holder, {type: 'stop', afterTask})
  if (afterTask && answer) return answer.message
  for (let waited = 0; waited < patienceMs; waited += 100) {
    if (!platform.processes.isAlive(holder)) return `Stopped run ${holder.runId}.`
    await sleep(100)
  }
  return `Run ${holder.runId} is still saving its work. Run this command again to hurry it.`
}
