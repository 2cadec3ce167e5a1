import type {Counts} from '../model/plan'
import type {RunEnd} from '../model/run-end'

/** A loop that has checked its preconditions and changed nothing yet. It emits events and prints nothing. */
export interface Loop {
  readonly opening: {agent: string; branch?: string; done: number; total: number}
  go(): Promise<RunEnd>
  counts(): Counts
}
