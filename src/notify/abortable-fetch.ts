import {request as httpRequest, type IncomingMessage} from 'node:http'
import {request as httpsRequest} from 'node:https'
import {buffer} from 'node:stream/consumers'

/** After an abort, Node's own fetch goes on connecting for ten seconds, and the process cannot exit meanwhile. */
export async function abortableFetch(url: string | URL | Request, init: RequestInit = {}): Promise<Response> {
  const request = String(url).toLowerCase().startsWith('https:') ? httpsRequest : httpRequest
  const body = Buffer.from(await new Response(init.body).arrayBuffer())
  const headers = Object.fromEntries(new Headers(init.headers))
  const answer = await new Promise<IncomingMessage>((resolve, reject) => {
    request(String(url), {method: init.method, headers, signal: init.signal ?? undefined}, resolve)
      .on('error', reject)
      .end(body)
  })
  return new Response(await buffer(answer), {status: answer.statusCode})
}
