import type {LoadedConfig} from '../project/config'
import type {Hints} from '../project/hints'
import type {WorkspaceContext} from '../workspace/checkout'
import type {AgentPools} from './agent-pool'
import type {Budget} from './budget'

/** What holds for a whole run. There is one, and it is never copied: what differs by task is in its job and its tree. */
export interface RunContext extends WorkspaceContext, LoadedConfig {
  agents: AgentPools
  budget: Budget
  hints: Hints
  control: Control
}

export interface Control {
  /** Whether the user wants the run to end once the current task is through. */
  readonly windingDown: boolean
  whilePaused(): Promise<void>
}
