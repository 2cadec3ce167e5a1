import {randomUUID} from 'node:crypto'
import {rmSync} from 'node:fs'
import {join} from 'node:path'
import {setTimeout as sleep} from 'node:timers/promises'
import {asProblem, messageOf, Problem} from '../model/problem'
import {type Receipt, type Reply, type Request, replySchema, requestSchema} from '../model/requests'
import {exitCodes} from '../model/run-end'
import {listFolder, readRecord, writeWhole} from '../system/files'
import {platform} from '../system/platform/current'
import type {Holder} from './lock'

const pollMs = 400
const patienceMs = 15_000

/** Answers requests until the returned function is called. One that `handle` is not ready for stays in the inbox. */
export function serveInbox(
  folder: string,
  handle: (request: Request) => Receipt | undefined,
  onError: (error: unknown) => void,
): () => void {
  const answer = (request: Request | undefined): Reply | undefined => {
    try {
      if (!request) return {ok: false, message: 'The run does not know this request.'}
      const receipt = handle(request)
      return receipt && {ok: true, ...receipt}
    } catch (error) {
      return {ok: false, message: messageOf(error), nextStep: asProblem(error)?.nextStep}
    }
  }
  const interval = setInterval(() => {
    try {
      for (const name of listFolder(folder).filter((entry) => entry.endsWith('.request'))) {
        const reply = answer(readRecord(join(folder, name), requestSchema))
        if (!reply) continue
        rmSync(join(folder, name), {force: true})
        writeWhole(join(folder, name.replace(/request$/, 'reply')), JSON.stringify(reply))
      }
    } catch (error) {
      onError(error)
    }
  }, pollMs)
  return () => clearInterval(interval)
}

/** The run's answer, or undefined if it ended without having read the request. */
export async function sendRequest(holder: Holder, request: Request): Promise<Receipt | undefined> {
  const name = join(holder.inbox, `${Date.now()}-${randomUUID()}`)
  writeWhole(`${name}.request`, JSON.stringify(request))
  try {
    for (let waited = 0; waited < patienceMs; waited += 50) {
      const alive = platform.processes.isAlive(holder)
      const reply = readRecord(`${name}.reply`, replySchema)
      if (reply?.ok) return {message: reply.message, taskId: reply.taskId}
      if (reply) throw new Problem(reply.message, reply.nextStep ?? 'Nothing was changed.')
      if (!alive) return undefined
      await sleep(50)
    }
  } finally {
    for (const kind of ['request', 'reply']) rmSync(`${name}.${kind}`, {force: true})
  }
  const nextStep = `If it is suspended, resume it with \`fg\`. Otherwise end it with \`kill ${holder.pid}\`.`
  throw new Problem(`Run ${holder.runId} does not answer.`, nextStep, exitCodes.fault)
}
