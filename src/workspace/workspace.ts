import type {Cause, Outcome} from '../model/outcome'
import type {RunEnd} from '../model/run-end'
import type {Trailers} from '../templates/commit-message'
import type {ParkedWork} from '../templates/prompts'
import type {Checkpoint} from './tree/checkpoint'

/** Where tasks are built, and what becomes of their work. */
export interface Workspace {
  readonly dir: string
  readonly branch?: string
  /** Readies the tree for the first task. What `baseline` leaves behind is no task's work. Returns why none may begin. */
  open(baseline: () => Promise<RunEnd | undefined>): Promise<RunEnd | undefined>
  begin(taskId: string): Promise<Tree>
  /** Clears away what only tasks needed. */
  dismiss?(): Promise<void>
  /** Commits what is left under `.ralph-wiggum/`. */
  close(): Promise<void>
}

/** One task's work, from its checkpoint until it lands or is parked. */
export interface Tree {
  /** Where it has a worker, and so a folder, of its own. */
  readonly worker?: number
  readonly dir?: string
  readonly parked?: ParkedWork
  readonly env?: NodeJS.ProcessEnv
  /** Missing outside git. */
  readonly work?: Checkpoint
  /** Makes the `unwanted` paths what they are in a git tree. Returns the ones that differed. */
  undo(tree: string, unwanted: (path: string) => boolean): Promise<string[]>
  /** Takes the tree back from an agent. */
  inspect(): Promise<Inspection>
  land(landing: Landing): Promise<Outcome>
  /** What `land` committed. */
  readonly landed?: Landed
  park(reason: string): Promise<Parking>
}

export interface Landed {
  commit: string
  files: string[]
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
  /** Where it does, from the repository's root. Empty outside git. */
  paths: string[]
  /** Whether it differs from what the attempt found. */
  changed: boolean
  cause?: Cause
}

export interface Landing {
  message(trailers: Trailers): string
  /** Marks the task as done in our files, which go into the same commit. */
  record(): void
  unrecord(): void
  /** Runs the gates again, on the work as merged with a newer tip. */
  recheck(): Promise<Outcome>
}
