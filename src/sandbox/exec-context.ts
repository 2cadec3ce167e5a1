import type {Config} from '../model/config'
import type {Emit, Mode} from '../model/events'
import type {Redact} from '../model/text'
import type {Project} from '../project/locate'
import type {RunLogs} from '../project/run-logs'
import type {ProcessLimits} from '../system/supervise'
import type {Reference} from '../templates/prompts'
import type {Sandbox} from './sandbox'

/** What it takes to start an agent, a gate or git. A run has one, and so has `doctor`. */
export interface ExecContext {
  id: string
  mode: Mode
  /** In the user's own checkout, wherever the work is done. */
  project: Project
  config: Config
  emit: Emit
  redact: Redact
  /** The environment of every child: free of our secrets, and marked as this run's. */
  env: NodeJS.ProcessEnv
  processLimits: ProcessLimits
  logs: RunLogs
  /** Around every agent, and all that runs what one wrote. */
  sandbox?: Sandbox
  /** Material outside the tree that agents may read. */
  references: readonly Reference[]
}
