import type {Cause, Outcome} from '../model/outcome'
import type {ParkedWork} from '../templates/prompts'

/** Where tasks are built, and what becomes of their work. */
export interface Workspace {
  readonly dir: string
  readonly branch?: string
  /** Readies the tree for the first task. What `baseline` leaves behind is no task's work. */
  open(baseline: () => Promise<void>): Promise<void>
  begin(taskId: string): Promise<Transaction>
  /** Commits what is left under `.ralph-wiggum/`. */
  close(): Promise<void>
}

/** One task's work, from its checkpoint until it lands or is parked. */
export interface Transaction {
  readonly parked?: ParkedWork
  readonly env?: NodeJS.ProcessEnv
  /** Takes the tree back from an agent. */
  inspect(): Promise<Inspection>
  land(landing: Landing): Promise<Outcome>
  /** What `land` committed. */
  readonly landed?: {commit: string; files: string[]}
  park(reason: string): Promise<Parking>
}

export interface Parking {
  /** The branch that holds the task's work, if there is any. */
  branch?: string
  files: string[]
  /** Work that no branch of this repository can hold, and that is still in the tree. */
  stranded: string[]
}

export interface Inspection {
  /** Whether the tree differs from the checkpoint. */
  hasWork: boolean
  /** Whether it differs from what the attempt found. */
  changed: boolean
  cause?: Cause
}

export interface Landing {
  message(trailers: Record<string, string>): string
  /** Marks the task as done in our files, which go into the same commit. */
  record(): void
  unrecord(): void
}
