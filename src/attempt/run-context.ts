import type {Config} from '../model/config'
import type {Emit, Mode} from '../model/events'
import type {Redact} from '../model/text'
import type {Project} from '../project/locate'
import type {OurFiles} from '../project/our-files'
import type {RunLogs} from '../project/run-logs'
import type {Oversight} from '../system/supervise'
import type {Budget} from './budget'

/** What a run hands to its loop, and the loop to each step. */
export interface RunContext {
  id: string
  mode: Mode
  project: Project
  config: Config
  emit: Emit
  redact: Redact
  /** The environment of every child: free of our secrets, and marked as this run's. */
  env: NodeJS.ProcessEnv
  oversight: Oversight
  budget: Budget
  logs: RunLogs
  ourFiles: OurFiles
  /** Whether the user wants the run to end once the current task is through. */
  isWindingDown(): boolean
}
