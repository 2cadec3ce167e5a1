import type {EventOf, RunEvent} from '../model/events'
import {addUsage, noUsage, type Usage} from '../model/usage'

export interface AttemptView {
  started: EventOf<'attempt-started'>
  ended?: EventOf<'attempt-ended'>
}

/** What a run's events add up to. */
export class RunView {
  started?: EventOf<'run-started'>
  ended?: EventOf<'run-ended'>
  lastEventAt?: string
  done = 0
  total = 0
  usage: Usage = noUsage
  /** By iteration. */
  readonly attempts = new Map<number, AttemptView>()
  /** The attempt under way. */
  current?: AttemptView
  waiting?: EventOf<'waiting'>
  hold?: 'paused' | 'answers'
  /** What the agent or a gate is doing now. */
  activity?: string

  static of(events: readonly RunEvent[]): RunView {
    const view = new RunView()
    for (const event of events) view.apply(event)
    return view
  }

  apply(event: RunEvent): void {
    this.lastEventAt = event.at
    if ('total' in event) {
      this.done = event.done
      this.total = event.total
    }
    switch (event.type) {
      case 'run-started':
        this.started = event
        break
      case 'waiting':
        this.waiting = event
        break
      case 'paused':
        this.hold = 'paused'
        break
      case 'awaiting-answers':
        this.hold = 'answers'
        break
      case 'resumed':
        this.hold = undefined
        break
      case 'attempt-started':
        this.hold = undefined
        this.waiting = undefined
        this.current = {started: event}
        this.attempts.set(event.iteration, this.current)
        this.activity = 'thinking'
        break
      case 'agent-output':
        if (event.kind !== 'stderr') this.activity = event.tool ? `${event.tool} ${event.text}` : event.text
        break
      case 'gate-started':
        this.activity = `gate: ${event.command}`
        break
      case 'attempt-ended':
        if (this.current) this.current.ended = event
        this.usage = addUsage(this.usage, event.usage ?? noUsage)
        this.current = undefined
        this.activity = undefined
        break
      case 'run-ended':
        this.ended = event
        this.current = undefined
        break
    }
  }

  elapsedMs(until: number): number {
    return this.started ? until - Date.parse(this.started.at) : 0
  }
}
