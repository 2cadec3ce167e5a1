import {TelegramApiError} from 'node-telegram-bot-api'
import type {Outbox} from './outbox'
import type {TelegramClient} from './telegram-client'

/** A group takes 20 messages a minute, and alerts need their share. */
const quietMs = 5000

/** One silent message, edited in place. Changes that come close together make one edit. */
export class ProgressMessage {
  #messageId: number | undefined
  #shown = ''
  #isQueued = false
  #timer: NodeJS.Timeout | undefined

  constructor(
    private readonly client: TelegramClient,
    private readonly outbox: Outbox,
    private readonly render: () => Promise<string>,
  ) {}

  refreshSoon(): void {
    this.#timer ??= setTimeout(() => this.refresh(), quietMs).unref()
  }

  refresh(): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
    if (this.#isQueued) return
    this.#isQueued = true
    this.outbox.add({text: '', rings: false, deliver: (signal) => this.#show(signal)})
  }

  async #show(signal: AbortSignal): Promise<void> {
    this.#isQueued = false
    const text = await this.render()
    if (text === this.#shown) return
    if (!(await this.#edit(text, signal))) this.#messageId = await this.client.send({text, rings: false}, signal)
    this.#shown = text
  }

  /** False where there is no message yet, or the user has deleted it. */
  async #edit(text: string, signal: AbortSignal): Promise<boolean> {
    if (this.#messageId === undefined) return false
    try {
      await this.client.edit(this.#messageId, text, signal)
      return true
    } catch (error) {
      if (!(error instanceof TelegramApiError && error.errorCode === 400)) throw error
      return error.description.includes('not modified')
    }
  }
}
