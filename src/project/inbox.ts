import {randomUUID} from 'node:crypto'
import {rmSync} from 'node:fs'
import {join} from 'node:path'
import {setTimeout as sleep} from 'node:timers/promises'
import {asProblem, messageOf, Problem} from '../model/problem'
import {type Reply, type Request, replySchema, requestSchema} from '../model/requests'
import {exitCodes} from '../model/run-end'
import {listFolder, readRecord, writeWhole} from '../system/files'
import {isAlive} from '../system/process-table'
import type {Holder} from './lock'

const pollMs = 200
const patienceMs = 15_000

/** Answers requests until the returned function is called. */
export function serveInbox(
  folder: string,
  handle: (request: Request) => string,
  onError: (error: unknown) => void,
): () => void {
  const answer = (request: Request | undefined): Reply => {
    try {
      return request
        ? {ok: true, message: handle(request)}
        : {ok: false, message: 'The run does not know this request.'}
    } catch (error) {
      return {ok: false, message: messageOf(error), nextStep: asProblem(error)?.nextStep}
    }
  }
  const interval = setInterval(() => {
    try {
      for (const name of listFolder(folder).filter((entry) => entry.endsWith('.request'))) {
        const request = readRecord(join(folder, name), requestSchema)
        rmSync(join(folder, name), {force: true})
        writeWhole(join(folder, name.replace(/request$/, 'reply')), JSON.stringify(answer(request)))
      }
    } catch (error) {
      onError(error)
    }
  }, pollMs)
  return () => clearInterval(interval)
}

/** The run's answer, or undefined if it ended without having read the request. */
export async function sendRequest(holder: Holder, request: Request): Promise<string | undefined> {
  const name = join(holder.inbox, `${Date.now()}-${randomUUID()}`)
  writeWhole(`${name}.request`, JSON.stringify(request))
  try {
    for (let waited = 0; waited < patienceMs; waited += 50) {
      const alive = isAlive(holder)
      const reply = readRecord(`${name}.reply`, replySchema)
      if (reply?.ok) return reply.message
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
