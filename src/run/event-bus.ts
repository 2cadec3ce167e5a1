import {type Emit, type Listener, type RunEvent, warning} from '../model/events'
import {messageOf} from '../model/problem'
import {type Redact, redactDeep} from '../model/text'
import {printWarnings} from '../ui/print'

/** Stamps and redacts events and hands them to the listeners. A broken listener never ends a run. */
export class EventBus {
  redact: Redact = (text) => text
  private listeners?: Listener[]
  /** What happened before the run could start, such as a recovery. */
  private readonly early: RunEvent[] = []
  private readonly broken = new Set<Listener>()

  open(listeners: Listener[], ...first: Parameters<Emit>[0][]): void {
    this.listeners = listeners
    for (const event of [...first, ...this.early.splice(0)]) this.emit(event)
  }

  readonly emit: Emit = (unstamped) => {
    const event: RunEvent = redactDeep({...unstamped, at: new Date().toISOString()}, this.redact)
    if (!this.listeners) this.early.push(event)
    for (const listener of this.listeners ?? []) {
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
    // The run was refused, but what was done before that must still be told.
    printWarnings(this.early.splice(0).flatMap((event) => (event.type === 'notice' ? this.redact(event.text) : [])))
    await Promise.allSettled((this.listeners ?? []).map((listener) => listener.close?.()))
    this.listeners = []
  }
}
