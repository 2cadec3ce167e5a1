import type {Roster} from '../attempt/roster'
import type {RunContext} from '../attempt/run-context'
import type {Counts} from '../model/plan'
import type {DeskRequest, Receipt} from '../model/requests'
import type {RunEnd} from '../model/run-end'

/** A loop that has checked its preconditions and changed nothing yet. It emits events and prints nothing. */
export interface Loop {
  readonly opening: {branch?: string; done: number; total: number}
  readonly roster: Roster
  go(): Promise<RunEnd>
  obey(request: DeskRequest): Receipt
  counts(): Counts
}

/** Who runs the attempts of the run, or of a part of it that has another mode. */
export type Hire = (part?: RunContext) => Roster
