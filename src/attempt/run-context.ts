import type {AgentMode, Emit} from '../model/events'
import type {Redact} from '../model/text'
import type {LoadedConfig} from '../project/config'
import type {Hints} from '../project/hints'
import type {Project} from '../project/locate'
import type {OurFiles} from '../project/our-files'
import type {RunLogs} from '../project/run-logs'
import type {Trail} from '../project/trail'
import type {Sandbox} from '../system/sandbox/sandbox'
import type {Oversight} from '../system/supervise'
import type {Reference} from '../templates/prompts'
import type {Budget} from './budget'

/** The part of a run that `doctor` has too: enough to look at the tree, and to start an agent or a gate. */
export type Surroundings = Pick<
  RunContext,
  'project' | 'config' | 'emit' | 'redact' | 'env' | 'oversight' | 'logs' | 'sandbox'
>

/** What a run hands to its loop, and the loop to each step. */
export interface RunContext extends LoadedConfig {
  id: string
  mode: AgentMode
  project: Project
  emit: Emit
  redact: Redact
  /** The environment of every child: free of our secrets, and marked as this run's. */
  env: NodeJS.ProcessEnv
  oversight: Oversight
  /** Around every agent, and all that runs what one wrote. */
  sandbox?: Sandbox
  budget: Budget
  logs: RunLogs
  ourFiles: OurFiles
  trail: Trail
  hints: Hints
  references: readonly Reference[]
  control: Control
}

export interface Control {
  /** Whether the user wants the run to end once the current task is through. */
  readonly windingDown: boolean
  whilePaused(): Promise<void>
}

/** The run as one job sees it, which `cancelled` stops without stopping the others. */
export function cancellable(run: RunContext, cancelled: AbortSignal): RunContext {
  const {stop = cancelled} = run.oversight
  return {...run, oversight: {...run.oversight, stop: AbortSignal.any([stop, cancelled])}}
}

/** The run as a part of it sees it that has another mode. */
export function inMode(run: RunContext, mode: AgentMode): RunContext {
  return {...run, mode, env: {...run.env, RALPH_MODE: mode}}
}
