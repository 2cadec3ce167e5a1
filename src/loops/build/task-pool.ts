import {setTimeout as sleep} from 'node:timers/promises'
import type {Control} from '../../attempt/run-context'
import type {RunEnd} from '../../model/run-end'

/** These outrank a reason that was given earlier, the last one most: stranded work must always be named. */
const overriding: readonly RunEnd['reason'][] = ['stopped', 'cannot-park']

/** The tasks under way, and why the run is to end once they have. */
export class TaskPool {
  private end?: RunEnd
  private readonly running = new Map<string, Promise<void>>()
  /** Aborts when one task throws, so that the others park their work. */
  private readonly fault = new AbortController()

  constructor(
    private readonly control: Control,
    private readonly capacity: () => number,
  ) {}

  get ids(): Set<string> {
    return new Set(this.running.keys())
  }

  /** Waits until another task may start. False if none ever may. */
  async awaitTurn(): Promise<boolean> {
    while (this.isOpen && this.running.size >= this.capacity()) await Promise.race(this.running.values())
    if (this.isOpen) await this.control.whilePaused()
    return this.isOpen
  }

  /** Waits for a task to end, but for a moment at most, since the user may add one. */
  async awaitNews(): Promise<void> {
    await Promise.race([...this.running.values(), sleep(500, undefined, {ref: false})])
  }

  /** Does nothing once the pool is closed. */
  start(taskId: string, work: (faulted: AbortSignal) => Promise<RunEnd | undefined>): void {
    if (!this.isOpen) return
    const settled = work(this.fault.signal).then(
      (end) => end && this.close(end),
      (error: unknown) => this.fault.abort(error),
    )
    this.running.set(
      taskId,
      settled.finally(() => this.running.delete(taskId)),
    )
  }

  /** No further task is to start. */
  close(end: RunEnd): void {
    if (!this.end || overriding.indexOf(end.reason) > overriding.indexOf(this.end.reason)) this.end = end
  }

  /** Waits for the tasks of a closed pool. Returns why it was closed, or throws a task's error. */
  async drain(): Promise<RunEnd> {
    await Promise.all(this.running.values())
    this.fault.signal.throwIfAborted()
    if (!this.end) throw new Error('The pool is still open')
    return this.end
  }

  private get isOpen(): boolean {
    return !this.end && !this.fault.signal.aborted
  }
}
