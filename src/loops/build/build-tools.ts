import type {AgentPool} from '../../attempt/agent-pool'
import type {RunContext} from '../../attempt/run-context'
import type {Gates} from '../../checks/gates/gates'
import type {UncheckedCommits} from '../../checks/gates/unchecked-commits'
import type {BuildFlags} from '../../model/build-flags'
import type {Records} from '../../project/task-record'
import type {UserTemplate} from '../../templates/user-template'
import type {Workspace} from '../../workspace/workspace'

/** What it takes to check work and commit it. */
export interface LandingTools extends Records {
  run: RunContext
  workspace: Workspace
  gates: Gates
  /** Missing where nothing is committed. */
  unchecked?: UncheckedCommits
}

/** What all the tasks of one build share. */
export interface BuildTools extends LandingTools {
  template?: UserTemplate
  /** With `--review`. */
  reviewer?: AgentPool
  minIterations: number
  noQuestions?: boolean
  /** For the commands that the run suggests. */
  flags?: BuildFlags
}
