import type {Listener} from '../model/events'
import type {Counts} from '../model/plan'
import type {PlanRequest, Receipt} from '../model/requests'
import type {RunEnd} from '../model/run-end'

/** A loop that has checked its preconditions and changed nothing yet. It emits events and prints nothing. */
export interface Loop {
  readonly opening: {branch?: string; done: number; total: number}
  /** Its own, beside the run's. */
  readonly listeners?: readonly Listener[]
  go(): Promise<RunEnd>
  obey(request: PlanRequest): Receipt
  counts(): Counts
}
