import type {Counts} from '../model/plan'
import type {PlanRequest, Receipt} from '../model/requests'
import type {RunEnd} from '../model/run-end'

/** A loop that has checked its preconditions and changed nothing yet. It emits events and prints nothing. */
export interface Loop {
  readonly opening: {branch?: string; done: number; total: number}
  go(): Promise<RunEnd>
  obey(request: PlanRequest): Receipt
  counts(): Counts
}

/** The same loop, with more done around its `go`. */
export function around(loop: Loop, go: Loop['go']): Loop {
  return {opening: loop.opening, go, obey: (request) => loop.obey(request), counts: () => loop.counts()}
}
