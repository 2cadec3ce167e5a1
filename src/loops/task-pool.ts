import {setTimeout as sleep} from 'node:timers/promises'
import type {RunEnd} from '../model/run-end'

/** The tasks under way, and the first reason that any of them gave for ending the run. */
export class TaskPool {
  end?: RunEnd
  private readonly running = new Map<string, Promise<void>>()
  private readonly fault = new AbortController()

  get ids(): Set<string> {
    return new Set(this.running.keys())
  }

  /** Aborts when one task throws, so that the others park their work. */
  get faulted(): AbortSignal {
    return this.fault.signal
  }

  start(taskId: string, work: Promise<RunEnd | undefined>): void {
    const settled = work.then(
      (end) => this.close(end),
      (error: unknown) => this.fault.abort(error),
    )
    this.running.set(
      taskId,
      settled.finally(() => this.running.delete(taskId)),
    )
  }

  /** With a reason, no further task is to start. */
  close(end: RunEnd | undefined): void {
    if (!this.end || end?.reason === 'stopped' || end?.reason === 'cannot-park') this.end = end
  }

  /** Waits for a task to end, or with `briefly` for a moment at most, since the user may add one. Throws a task's error. */
  async wait(briefly: boolean): Promise<void> {
    if (!this.faulted.aborted)
      await Promise.race([...this.running.values(), ...(briefly ? [sleep(500, undefined, {ref: false})] : [])])
    if (this.faulted.aborted) await Promise.all(this.running.values())
    this.faulted.throwIfAborted()
  }
}
