import {type Emit, type Listener, type RunEvent, warning} from '../model/events'
import {messageOf} from '../model/problem'
import {type Redact, redactDeep} from '../model/text'

/** Stamps and redacts events and hands them to the listeners. A broken listener never ends a run. */
export class EventBus {
  private listeners: Listener[] = []
  private readonly broken = new Set<Listener>()

  constructor(private readonly redact: Redact) {}

  attach(...listeners: Listener[]): void {
    this.listeners.push(...listeners)
  }

  readonly emit: Emit = (unstamped) => {
    const event: RunEvent = redactDeep({...unstamped, at: new Date().toISOString()}, this.redact)
    for (const listener of this.listeners) {
      try {
        listener.onEvent(event)
      } catch (error) {
        if (this.broken.has(listener)) continue
        this.broken.add(listener)
        this.emit(warning(`An event could not be recorded or shown: ${messageOf(error)}`))
      }
    }
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.listeners.map((listener) => listener.close?.()))
    this.listeners = []
  }
}
