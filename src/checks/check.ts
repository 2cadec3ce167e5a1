import type {AgentPool} from '../attempt/agent-pool'
import type {Claim} from '../attempt/judge'
import type {RunContext} from '../attempt/run-context'
import type {Objection} from '../model/outcome'
import type {PlacedTask} from '../model/plan'
import type {Proof} from '../model/proof'
import type {Project} from '../project/locate'
import type {Tree, Work} from '../workspace/tree/tree'
import type {Baseline, Gates} from './gates/gates'

/** May this work land? A check answers with an objection, or with none. It never commits. */
export interface Check {
  /** After every attempt; whenever work that is called done is about to land; or only the first such time in a try. */
  runs: 'always' | 'when-done' | 'once-when-done'
  /** Whether it must not see this work before the gates have passed. A worker then runs them before the merge queue too. */
  followsGates?(submission: Submission): boolean
  examine(submission: Submission): Promise<Objection | undefined>
}

/** The work of one try, and all that a check may need to judge it. */
export interface Submission {
  run: RunContext
  /** Where the plan is. */
  project: Project
  tree: Tree
  work: Work
  /** Missing unless the agent said done. */
  claim?: Claim
  /** Missing in a `loop`. */
  placed?: PlacedTask
  /** Only in a `loop`: its request in the shape of a task, and the commit that its first iteration began from. */
  request?: {placed: PlacedTask; since?: string}
  env: NodeJS.ProcessEnv
  stop?: AbortSignal
  gates: Gates
  /** With `--review`. */
  reviewer?: AgentPool
  /** What the reviewer last objected to in this task's work. */
  earlierObjection?: string
  /** With `--task-min-iterations`: whether another agent is to improve the work first. */
  owesPasses?: boolean
  findings: Findings
}

/** What checks note down for the commit, the plan and the events. */
export interface Findings {
  flags: string[]
  proof?: Proof
  /** The reviewer's words, which may be none, once it has approved. */
  approval?: string
  /** How the gates stand once this work has landed. */
  baseline?: Baseline
}
