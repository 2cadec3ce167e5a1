const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

/** The user's wish to stop, however it reaches us. Asking twice hurries it. */
export class StopControl {
  windingDown = false
  private readonly stopping = new AbortController()
  private readonly hurrying = new AbortController()
  readonly signals = {stop: this.stopping.signal, hurry: this.hurrying.signal}

  constructor(private readonly announce: (text: string) => void) {}

  readonly stopNow = (): void => {
    if (this.stopping.signal.aborted) this.hurrying.abort()
    else this.announce('Stopping: ending the agent and saving its work. Ctrl+C again hurries that.')
    this.stopping.abort()
  }

  stopAfterTask(): void {
    this.windingDown = true
    this.announce('The run will stop once the current task is through.')
  }

  /** Returns the function that stops listening. */
  listen(): () => void {
    for (const signal of signals) process.on(signal, this.stopNow)
    return () => {
      for (const signal of signals) process.off(signal, this.stopNow)
    }
  }
}
