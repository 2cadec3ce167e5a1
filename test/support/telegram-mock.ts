import {once} from 'node:events'
import {createServer} from 'node:http'
import {buffer} from 'node:stream/consumers'
import {onTestFinished} from 'vitest'

export const botToken = '123456:AAE-secret_part-0123456789abcdefghij'
export const chatId = '4242'
export const forum = {chatId: '-1001234', threadId: 7}
/** A group that has since become the supergroup `forum`. */
export const oldGroup = '-555'

/** `hang` never answers, `drop` breaks the connection, and `page` is a proxy's HTML that echoes the URL. */
type Fault = 'hang' | 'drop' | 'page' | {code: number; description?: string; parameters?: object}

const messageFields = [
  'chat_id',
  'text',
  'message_thread_id',
  'disable_notification',
  'link_preview_options',
  'reply_markup',
]
const bot = {id: 123456, is_bot: true}
const chatOf = (id: string) => ({id: Number(id), type: id.startsWith('-') ? 'supergroup' : 'private'})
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
  messages: {chatId: string; threadId?: number; text: string; silent: boolean; buttons?: object[]}[] = []
  photos: {caption: string; bytes: Buffer}[] = []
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
  #lastUpdate = 0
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

  /** Someone writes to the bot: the owner of `chatId`, unless `more` says otherwise. */
  receive(text: string | undefined, chat = chatId, threadId?: number, more: object = {}) {
    const from = {id: Number(chat.startsWith('-') ? chatId : chat), is_bot: false}
    const topic = threadId ? {is_topic_message: true, message_thread_id: threadId} : {}
    const date = Math.floor(Date.now() / 1000)
    this.#update({
      message: {message_id: 1000 + this.#lastUpdate, date, chat: chatOf(chat), from, text, ...topic, ...more},
    })
  }

  reply(message, text: string) {
    this.receive(text, message.chatId, message.threadId, {reply_to_message: this.#asSent(message)})
  }

  press(message, label: string, userId = Number(chatId)) {
    const data = message.buttons.find((button) => button.text === label).callback_data
    const from = {id: userId, is_bot: false}
    this.#update({callback_query: {id: `q${this.#lastUpdate}`, from, data, message: this.#asSent(message)}})
  }

  #asSent(message) {
    const id = this.messages.indexOf(message) + 1
    return {message_id: id, date: 1, chat: chatOf(message.chatId), from: bot, text: message.text}
  }

  #update(update: object) {
    this.#updates.push({update_id: ++this.#lastUpdate, ...update})
    this.#heldPoll?.(false)
  }

  async #serve(request, response) {
    const [, token, method] = request.url.match(/^\/bot([^/]*)\/(\w+)$/) ?? []
    const body = await buffer(request).catch(() => '')
    const headers = {'content-type': request.headers['content-type'] ?? ''}
    const form = await new Response(body, {headers}).formData().catch(() => undefined)
    const fields = Object.fromEntries(form ?? [])
    this.requests.push({method, fields})
    const fault = this.faults.length > 0 ? this.faults.shift() : this.outage
    if (fault === 'hang') return
    if (fault === 'drop') return request.socket.destroy()
    if (fault === 'page') return response.writeHead(403).end(`<html>Access to ${request.url} is denied</html>`)
    const isForm = body.length === 0 || form !== undefined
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
    if (method === 'editMessageText') return this.#edit(fields)
    if (method === 'editMessageReplyMarkup') return this.#editButtons(fields)
    if (method === 'sendPhoto') return this.#sendPhoto(fields)
    if (method === 'answerCallbackQuery') return {ok: true, result: true}
    return method === 'getUpdates' ? this.#getUpdates(fields, response) : refusal(404, 'Not Found')
  }

  #edit({chat_id: to, message_id: id, text}) {
    const message = this.messages[id - 1]
    if (message?.chatId !== to) return refusal(400, 'Bad Request: message to edit not found')
    if (message.text === text) return refusal(400, 'Bad Request: message is not modified')
    message.text = text
    return {ok: true, result: this.#asSent(message)}
  }

  /** `buttons` stays, since a phone that has not caught up still shows them. */
  #editButtons({chat_id: to, message_id: id, reply_markup: markup}) {
    const message = this.messages[id - 1]
    if (message?.chatId !== to) return refusal(400, 'Bad Request: message to edit not found')
    if (!message.buttons || message.buttonsRemoved) return refusal(400, 'Bad Request: message is not modified')
    message.buttonsRemoved = markup === undefined
    return {ok: true, result: this.#asSent(message)}
  }

  async #sendPhoto({photo, caption = ''}) {
    if (!(photo instanceof Blob)) return refusal(400, 'Bad Request: there is no photo in the request')
    if (caption.length > 1024) return refusal(400, 'Bad Request: message caption is too long')
    this.photos.push({caption, bytes: Buffer.from(await photo.arrayBuffer())})
    return {ok: true, result: {message_id: 2000 + this.photos.length}}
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
    const buttons = fields.reply_markup && JSON.parse(fields.reply_markup).inline_keyboard.flat()
    if (buttons?.some((button) => Buffer.byteLength(button.callback_data) > 64)) {
      return refusal(400, 'Bad Request: BUTTON_DATA_INVALID')
    }
    this.messages.push({chatId: to, threadId, text, silent: fields.disable_notification === 'true', buttons})
    return {ok: true, result: {message_id: this.messages.length, date: 0, chat: {id: Number(to)}, text}}
  }

  async #getUpdates({offset = '0', timeout = '0'}, response) {
    if (this.webhook) return refusal(409, "Conflict: can't use getUpdates method while webhook is active")
    this.#heldPoll?.(true)
    // Asking from an offset confirms all before it.
    this.#updates = this.#updates.filter((update) => update.update_id >= Number(offset))
    if (this.#updates.length === 0) {
      const conflict = await new Promise((resolve) => {
        this.#heldPoll = resolve
        const timer = setTimeout(resolve, Number(timeout) * 1000)
        response.on('close', () => clearTimeout(timer))
      })
      if (conflict) return refusal(409, 'Conflict: terminated by other getUpdates request')
    }
    return {ok: true, result: this.#updates}
  }
}
