import type {AgentMode} from '../model/events'
import type {LoadedConfig} from '../project/config'
import type {Hints} from '../project/hints'
import type {OurFiles} from '../project/our-files'
import type {RecoveryRecord} from '../project/recovery-record'
import type {ExecContext} from '../sandbox/exec-context'
import type {Budget} from './budget'

/** What a run hands to its loop, and the loop to each step. */
export interface RunContext extends ExecContext, LoadedConfig {
  mode: AgentMode
  budget: Budget
  ourFiles: OurFiles
  recovery: RecoveryRecord
  hints: Hints
  control: Control
}

export interface Control {
  /** Whether the user wants the run to end once the current task is through. */
  readonly windingDown: boolean
  whilePaused(): Promise<void>
}

/** The run as one job sees it, which `cancelled` stops without stopping the others. */
export function cancellable(run: RunContext, cancelled: AbortSignal): RunContext {
  const {stop = cancelled} = run.processLimits
  return {...run, processLimits: {...run.processLimits, stop: AbortSignal.any([stop, cancelled])}}
}

/** The run as a part of it sees it that has another mode. */
export function inMode(run: RunContext, mode: AgentMode): RunContext {
  return {...run, mode, env: {...run.env, RALPH_MODE: mode}}
}
