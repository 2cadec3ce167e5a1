import {once} from 'node:events'
import {createServer} from 'node:http'
import {text} from 'node:stream/consumers'
import {onTestFinished} from 'vitest'

export const botToken = '123456:AAE-secret_part-0123456789abcdefghij'
export const chatId = '4242'
export const forum = {chatId: '-1001234', threadId: 7}
/** A group that has since become the supergroup `forum`. */
export const oldGroup = '-555'

/** `hang` never answers, `drop` breaks the connection, and `page` is a proxy's HTML that echoes the URL. */
type Fault = 'hang' | 'drop' | 'page' | {code: number; description?: string; parameters?: object}

const messageFields = ['chat_id', 'text', 'message_thread_id', 'disable_notification', 'link_preview_options']
const refusal = (code: number, description: string, parameters?: object) => ({
  ok: false,
  error_code: code,
  description,
  parameters,
})

/** The Bot API on loopback, refusing what the real one is documented to refuse. */
export class TelegramMock {
  apiRoot = ''
  /** What was accepted, in order. */
  messages: {chatId: string; threadId?: number; text: string; silent: boolean}[] = []
  requests: {method: string; fields: Record<string, string>}[] = []
  /** Requests that came before a 429's `retry_after` was over. */
  tooEarly = 0
  /** One for each of the next requests. */
  faults: (Fault | undefined)[] = []
  /** For every request after those. */
  outage?: Fault
  webhook = false
  #floodEnds = 0
  #updates = []
  #heldPoll?: (conflict: boolean) => void
  #server = createServer((request, response) => void this.#serve(request, response))

  static async start() {
    const mock = new TelegramMock()
    await once(mock.#server.listen(0, '127.0.0.1'), 'listening')
    mock.apiRoot = `http://127.0.0.1:${mock.#server.address().port}`
    onTestFinished(() => mock.stop())
    return mock
  }

  stop() {
    this.#server.close()
    this.#server.closeAllConnections()
  }

  /** The `notifications` key of a config that uses this mock. */
  config(telegram: object = {}) {
    return {notifications: {telegram: {botToken, chatId, apiRoot: this.apiRoot, ...telegram}}}
  }

  texts() {
    return this.messages.map((message) => message.text)
  }

  /** Someone writes to the bot. */
  receive(text: string | undefined, from = chatId, threadId?: number) {
    const id = this.#updates.length + 1
    const chat = {id: Number(from), type: from.startsWith('-') ? 'supergroup' : 'private'}
    const topic = threadId ? {is_topic_message: true, message_thread_id: threadId} : {}
    this.#updates.push({update_id: id, message: {message_id: id, date: 0, chat, text, ...topic}})
    this.#heldPoll?.(false)
  }

  async #serve(request, response) {
    const [, token, method] = request.url.match(/^\/bot([^/]*)\/(\w+)$/) ?? []
    const body = await text(request).catch(() => '')
    const fields = Object.fromEntries(new URLSearchParams(body))
    this.requests.push({method, fields})
    const fault = this.faults.length > 0 ? this.faults.shift() : this.outage
    if (fault === 'hang') return
    if (fault === 'drop') return request.socket.destroy()
    if (fault === 'page') return response.writeHead(403).end(`<html>Access to ${request.url} is denied</html>`)
    const isForm = !body || request.headers['content-type']?.startsWith('application/x-www-form-urlencoded')
    const answer = this.#refuse(token, isForm, fault) ?? (await this.#call(method, fields, response))
    response.writeHead(answer.error_code ?? 200, {'content-type': 'application/json'}).end(JSON.stringify(answer))
  }

  #refuse(token, isForm, fault) {
    if (performance.now() < this.#floodEnds) {
      this.tooEarly += 1
      return refusal(429, 'Too Many Requests: retry after 1', {retry_after: 1})
    }
    if (fault?.code === 429) this.#floodEnds = performance.now() + fault.parameters.retry_after * 1000 - 50
    if (fault) return refusal(fault.code, fault.description ?? 'Trouble', fault.parameters)
    if (!/^\d+:/.test(token ?? '')) return refusal(404, 'Not Found')
    if (token !== botToken) return refusal(401, 'Unauthorized')
    return isForm ? undefined : refusal(400, 'Bad Request: expected a form')
  }

  #call(method, fields, response) {
    if (method === 'getMe') return {ok: true, result: {id: 123456, is_bot: true, first_name: 'R', username: 'shop_bot'}}
    if (method === 'getChat') {
      const isKnown = [chatId, forum.chatId].includes(fields.chat_id)
      return isKnown ? {ok: true, result: {id: Number(fields.chat_id)}} : refusal(400, 'Bad Request: chat not found')
    }
    if (method === 'sendMessage') return this.#sendMessage(fields)
    return method === 'getUpdates' ? this.#getUpdates(fields, response) : refusal(404, 'Not Found')
  }

  #sendMessage(fields) {
    const {chat_id: to, text = ''} = fields
    const threadId = fields.message_thread_id === undefined ? undefined : Number(fields.message_thread_id)
    const unknown = Object.keys(fields).find((field) => !messageFields.includes(field))
    if (unknown) return refusal(400, `Bad Request: the mock does not know ${unknown}`)
    if (to === oldGroup) {
      const parameters = {migrate_to_chat_id: Number(forum.chatId)}
      return refusal(400, 'Bad Request: group chat was upgraded to a supergroup chat', parameters)
    }
    if (to !== chatId && to !== forum.chatId) return refusal(400, 'Bad Request: chat not found')
    if (threadId !== undefined && (to !== forum.chatId || threadId !== forum.threadId)) {
      return refusal(400, 'Bad Request: message thread not found')
    }
    if (!text.trim()) return refusal(400, 'Bad Request: message text is empty')
    if (text.length > 4096) return refusal(400, 'Bad Request: message is too long')
    if (text.includes('\ufffd')) return refusal(400, 'Bad Request: text must be encoded in UTF-8')
    this.messages.push({chatId: to, threadId, text, silent: fields.disable_notification === 'true'})
    return {ok: true, result: {message_id: this.messages.length, date: 0, chat: {id: Number(to)}, text}}
  }

  async #getUpdates({offset = '0', timeout = '0'}, response) {
    if (this.webhook) return refusal(409, "Conflict: can't use getUpdates method while webhook is active")
    this.#heldPoll?.(true)
    const unread = () => this.#updates.filter((update) => update.update_id >= Number(offset))
    if (unread().length === 0) {
      const conflict = await new Promise((resolve) => {
        this.#heldPoll = resolve
        const timer = setTimeout(resolve, Number(timeout) * 1000)
        response.on('close', () => clearTimeout(timer))
      })
      if (conflict) return refusal(409, 'Conflict: terminated by other getUpdates request')
    }
    return {ok: true, result: unread()}
  }
}
