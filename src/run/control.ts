import {setTimeout as sleep} from 'node:timers/promises'
import type {Control} from '../attempt/run-context'
import {type Emit, info} from '../model/events'

/** The user's wish to stop or pause, however it reaches us. Asking twice to stop hurries it. */
export class RunControl implements Control {
  windingDown = false
  /** No attempt could start after this time, so no pause outlasts it. */
  deadline = Number.POSITIVE_INFINITY
  private pause: 'no' | 'asked' | 'holding' = 'no'
  private readonly stopping = new AbortController()
  private readonly hurrying = new AbortController()
  readonly signals = {stop: this.stopping.signal, hurry: this.hurrying.signal}

  constructor(private readonly emit: Emit) {}

  readonly stopNow = (): string => {
    if (this.stopping.signal.aborted) this.hurrying.abort()
    else this.emit(info('Stopping: ending the agent and saving its work. Ctrl+C again hurries that.'))
    this.stopping.abort()
    return 'Stopping the run.'
  }

  stopAfterTask(): string {
    this.windingDown = true
    return this.announce('The run will stop once the current task is through.')
  }

  askToPause(): string {
    if (this.pause !== 'no') return 'The run is already paused, or about to be.'
    this.pause = 'asked'
    return this.announce('The run will pause after the current attempt.')
  }

  resume(): string {
    if (this.pause === 'no') return 'The run is not paused.'
    this.pause = 'no'
    this.emit({type: 'resumed'})
    return 'The run goes on.'
  }

  async whilePaused(): Promise<void> {
    while (this.pause !== 'no' && !this.windingDown && !this.stopping.signal.aborted && Date.now() < this.deadline) {
      if (this.pause === 'asked') this.emit({type: 'paused'})
      this.pause = 'holding'
      await sleep(200)
    }
  }

  private announce(text: string): string {
    this.emit(info(text))
    return text
  }
}
