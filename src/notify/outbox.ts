import {setTimeout as sleep} from 'node:timers/promises'
import {isTransientError, TelegramApiError, TimeoutError} from 'node-telegram-bot-api'
import {digestOf, isVital, type Message} from './alerts'

/** From the start of `close`: when only what is vital still goes out, and when nothing does. */
const hurryAfterMs = 1500
const giveUpAfterMs = 4300
const firstPauseMs = 500
const longestPauseMs = 60_000

/** Delivers alerts in order, in the background. What is vital is tried again for as long as the run lasts. */
export class Outbox {
  #waiting: Message[] = []
  #delivering: Promise<void> | undefined
  /** Telegram's last 429, and when its wait is over. */
  #rateLimit: {error: unknown; until: number} | undefined
  #deadline = Number.POSITIVE_INFINITY
  readonly #closing = new AbortController()
  readonly #givenUp = new AbortController()

  constructor(
    private readonly send: (alert: Message, signal: AbortSignal) => Promise<unknown>,
    private readonly onTrouble: (error: unknown) => void,
  ) {}

  add(alert: Message): void {
    if (this.#closing.signal.aborted) return
    this.#waiting.push(alert)
    this.#delivering ??= this.#deliverWaiting()
  }

  async close(): Promise<void> {
    this.#deadline = performance.now() + giveUpAfterMs
    this.#closing.abort()
    let digest: Promise<void> | undefined
    const timers = [
      setTimeout(() => {
        digest = this.#deliverDigest()
      }, hurryAfterMs),
      setTimeout(() => this.#givenUp.abort(), giveUpAfterMs),
    ]
    await this.#delivering
    await digest
    for (const timer of timers) clearTimeout(timer)
  }

  async #deliverWaiting(): Promise<void> {
    for (let alert = this.#waiting.shift(); alert; alert = this.#waiting.shift()) await this.#deliver(alert)
    this.#delivering = undefined
  }

  /** Does not wait for the request under way, which may be the one that hangs. */
  async #deliverDigest(): Promise<void> {
    const rest = this.#waiting.splice(0)
    const digest = digestOf(rest)
    if (digest) await this.#deliver(digest)
    if (!rest.every(isVital)) this.onTrouble(this.#rateLimit?.error ?? new TimeoutError())
  }

  async #deliver(alert: Message): Promise<void> {
    const {signal} = this.#givenUp
    for (let failures = 0; ; ) {
      try {
        if (this.#rateLimit && !(await this.#waitUntil(this.#rateLimit.until)))
          return this.onTrouble(this.#rateLimit.error)
        await (alert.deliver ? alert.deliver(signal) : this.send(alert, signal))
        return
      } catch (error) {
        if (signal.aborted) return this.onTrouble(new TimeoutError())
        if (error instanceof TelegramApiError && error.errorCode === 429) {
          this.#rateLimit = {error, until: performance.now() + Math.max(1, error.retryAfter ?? 1) * 1000}
          continue
        }
        failures += 1
        if (!isTransientError(error)) return this.onTrouble(error)
        // A timed-out message may have arrived, and only a vital one is worth the risk of arriving twice.
        const isFirstFailure = failures === 1 && !(error instanceof TimeoutError)
        if (!isFirstFailure) this.onTrouble(error)
        if (!isFirstFailure && (!isVital(alert) || this.#closing.signal.aborted)) return
        await this.#pause(Math.min(firstPauseMs * 2 ** (failures - 1), longestPauseMs))
      }
    }
  }

  /** False where the run ends before that time. */
  async #waitUntil(time: number): Promise<boolean> {
    await this.#pause(time - performance.now())
    if (time > this.#deadline) return false
    if (time > performance.now()) await sleep(time - performance.now())
    return true
  }

  /** Cut short by `close`. */
  async #pause(ms: number): Promise<void> {
    if (ms > 0) await sleep(ms, undefined, {signal: this.#closing.signal}).catch(() => {})
  }
}
