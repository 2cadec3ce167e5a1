import {setTimeout as sleep} from 'node:timers/promises'
import {type Api, isTransientError, TelegramApiError} from 'node-telegram-bot-api'
import * as z from 'zod'

const updatesSchema = z.array(z.looseObject({update_id: z.int()}))
/** Below the client's limit for one request. */
const holdSeconds = 10
const catchUpMs = 3000
const confirmMs = 1500
const settledAfterMs = 10_000
const longestPauseMs = 60_000

interface Reader {
  /** A message that was sent before `staleBefore` is from before the run. */
  onUpdate(update: unknown, staleBefore: number): Promise<void>
  /** Nothing more will be read. */
  onGivenUp(error: unknown): void
}

/** Reads a bot's updates: first those that were waiting, then each as it comes. */
export class Poller {
  #offset: number | undefined
  #reading: Promise<void> | undefined
  #caughtUp: Promise<void> | undefined
  readonly #stopped = new AbortController()

  constructor(
    private readonly api: Api,
    private readonly reader: Reader,
  ) {}

  /** Starts reading. Settles once what was waiting has been handled, or Telegram has had its chance. */
  catchUp(): Promise<void> {
    this.#caughtUp ??= new Promise((resolve) => {
      const timer = setTimeout(resolve, catchUpMs)
      this.#reading = this.#read(() => {
        clearTimeout(timer)
        resolve()
      })
    })
    return this.#caughtUp
  }

  get stopped(): AbortSignal {
    return this.#stopped.signal
  }

  stop(): void {
    this.#stopped.abort()
  }

  async close(): Promise<void> {
    this.stop()
    await this.#reading
    if (this.#offset === undefined) return
    // Telegram hands an update out again until a later one is asked for.
    await this.api.getUpdates({offset: this.#offset, limit: 1}, AbortSignal.timeout(confirmMs)).catch(() => {})
  }

  async #read(onCaughtUp: () => void): Promise<void> {
    const {signal} = this.#stopped
    const startedAt = Date.now()
    let contestedAt = performance.now()
    // What is already waiting is old whatever the two clocks say. Dates decide only where Telegram was out of reach.
    let staleBefore = Number.POSITIVE_INFINITY
    for (let failures = 0; !signal.aborted; ) {
      try {
        const timeout = staleBefore > 0 ? 0 : holdSeconds
        const asked = {offset: this.#offset, timeout, allowed_updates: ['message', 'callback_query']}
        const updates = updatesSchema.parse(await this.api.getUpdates(asked, signal))
        failures = 0
        for (const update of updates) {
          if (signal.aborted) break
          await this.reader.onUpdate(update, staleBefore)
          this.#offset = update.update_id + 1
        }
        if (updates.length > 0) continue
        staleBefore = 0
        onCaughtUp()
      } catch (error) {
        if (signal.aborted) break
        const refusal = error instanceof TelegramApiError ? error : undefined
        // Each new poll ends the other reader's. The one that was there first asks again, and so the newcomer yields.
        const holdsOn = refusal?.errorCode === 409 && performance.now() - contestedAt > settledAfterMs
        if (holdsOn) contestedAt = performance.now()
        else if (refusal && !isTransientError(refusal)) {
          this.#offset = undefined
          this.reader.onGivenUp(error)
          break
        }
        staleBefore = Math.min(staleBefore, startedAt)
        const pauseMs = Math.max((refusal?.retryAfter ?? 0) * 1000, Math.min(1000 * 2 ** failures++, longestPauseMs))
        await sleep(pauseMs, undefined, {signal}).catch(() => {})
      }
    }
    onCaughtUp()
  }
}
