import {formatDuration} from '../model/duration'
import {messageOf} from '../model/problem'
import {cut, oneLine, type Redact} from '../model/text'
import {type Launch, supervise} from '../system/supervise'

interface Options {
  timeoutMs: number
  redact: Redact
  /** The user will not wait any longer. */
  hurry?: AbortSignal
}

/** Runs commands one after another in the background. None can fail the run. */
export class CommandQueue {
  #last: Promise<void> = Promise.resolve()
  readonly #givenUp = new AbortController()

  constructor(private readonly options: Options) {
    options.hurry?.addEventListener('abort', () => this.#givenUp.abort())
  }

  add(launch: Launch, onFailure: (how: string) => void): void {
    this.#last = this.#last.then(async () => {
      const failure = await this.#run(launch).catch((error: unknown) => `failed: ${messageOf(error)}`)
      if (failure) onFailure(failure)
    })
  }

  /** All that is left shares one time limit, so a backlog cannot keep the run from ending. */
  async close(): Promise<void> {
    const timer = setTimeout(() => this.#givenUp.abort(), Math.min(this.options.timeoutMs, 2 ** 31 - 1))
    await this.#last
    clearTimeout(timer)
  }

  async #run(launch: Launch): Promise<string | undefined> {
    const {timeoutMs, redact, hurry} = this.options
    let lastLine = ''
    const onLine = (line: string): void => {
      if (line.trim()) lastLine = line
    }
    const {how, exitCode, status} = await supervise(launch, {timeoutMs, stop: this.#givenUp.signal, hurry, onLine})
    if (how === 'timeout') return `timed out after ${formatDuration(timeoutMs)}`
    if (how === 'stopped') return 'was cut short by the end of the run'
    if (exitCode === 0) return undefined
    return `failed (${status})${lastLine && `: ${cut(oneLine(redact(lastLine)), 200)}`}`
  }
}
