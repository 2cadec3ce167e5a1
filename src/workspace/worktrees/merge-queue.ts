import {EventEmitter, once} from 'node:events'
import {advance, type Entry, emptyQueue, isAtHead, type Move, type Queue} from '../../model/queue'

/** Holds the queue that `model/queue.ts` decides on, and tells its tasks of each change. */
export class MergeQueue {
  private state: Queue
  private readonly changes = new EventEmitter().setMaxListeners(0)
  /** By task: aborts when its round ends. */
  private readonly rounds = new Map<string, AbortController>()

  constructor(widest: number) {
    this.state = emptyQueue(widest)
  }

  apply(move: Move): void {
    const before = this.state
    this.state = advance(before, move)
    for (const {id, round} of before.entries) {
      if (this.entryOf(id)?.round === round) continue
      this.rounds.get(id)?.abort()
      this.rounds.delete(id)
    }
    this.changes.emit('change')
  }

  /** Waits until the task is to be merged. Undefined if it is stopped first. */
  async turnToMerge(id: string, stop?: AbortSignal): Promise<(Entry & {outdated: AbortSignal}) | undefined> {
    while (!stop?.aborted) {
      const entry = this.entryOf(id)
      if (entry?.stage === 'merging') {
        const round = new AbortController()
        this.rounds.set(id, round)
        return {...entry, outdated: round.signal}
      }
      await this.nextChange(stop)
    }
    return undefined
  }

  /** Waits until nothing stands ahead of the task. False if it is stopped first. */
  async turnToLand(id: string, stop: AbortSignal): Promise<boolean> {
    while (!stop.aborted && !this.isAtHead(id)) await this.nextChange(stop)
    return !stop.aborted
  }

  isAtHead(id: string): boolean {
    return isAtHead(this.state, id)
  }

  private entryOf(id: string): Entry | undefined {
    return this.state.entries.find((entry) => entry.id === id)
  }

  private async nextChange(signal?: AbortSignal): Promise<void> {
    // It rejects only for the signal, which the caller looks at.
    await once(this.changes, 'change', {signal}).catch(() => {})
  }
}
