import type {Cause, Objection} from '../../model/outcome'
import type {Merge} from '../../model/sync-task'
import type {Trailers} from '../../templates/commit-message'
import type {ParkedWork} from '../../templates/prompts'
import type {QueuePlace} from '../worktrees/queue-place'
import type {Checkpoint} from './checkpoint'

/** The folder in which one task is built, from its checkpoint until its work lands or is parked. */
export interface Tree {
  readonly dir: string
  /** For all that runs in it. */
  readonly env: NodeJS.ProcessEnv
  readonly worker?: number
  readonly parked?: ParkedWork
  /** Set if its work began as the merge of another branch. */
  readonly merge?: Merge
  /** Missing outside git. */
  readonly checkpoint?: Checkpoint
  /** Where work has to pass through the merge queue before `land`. */
  readonly queueing?: Queueing
  /** Takes the tree back from an agent or from the gates, and says what is in it. */
  inspect(after?: 'gates'): Promise<Work>
  /** Makes the `unwanted` paths what they are in a git tree. Returns the ones that differed. */
  undo(source: string, unwanted: (path: string) => boolean): Promise<string[]>
  /** Commits the work exactly as it is, or else says that it had to be changed and needs checking again. */
  land(landing: Landing): Promise<Landed | Changed | Objection>
  /** What an error during a try means for the task. Throws it on if it is not about the work. */
  objectionTo?(error: unknown): Promise<Objection>
  endTry(): void
  /** Parks the work where no later parking replaces it, and goes on from the checkpoint. Returns that branch, if there was work. */
  startOver?(reason: string): Promise<string | undefined>
  park(reason: string): Promise<Parking>
}

export interface Queueing {
  /** `subject` is what the gates of the tasks behind see as this one's commit. */
  join(subject: string): Promise<QueuePlace | Objection>
  /** Merges the work with what has landed meanwhile, for the next try. Returns the conflict, if there is one. */
  moveToTip(): Promise<Objection | undefined>
}

export interface Work {
  /** Whether the tree is as at the checkpoint. */
  isEmpty: boolean
  /** Where it is not, from the repository's root. Empty outside git. */
  paths: string[]
  /** The ones of `paths` that are new. */
  added: string[]
  /** New files that look like source, but are no part of the work because git ignores them. */
  ignoredSource?: string[]
  /** Whether it differs from what the last inspection found. */
  changed: boolean
  /** Protected files of ours whose edits were undone. */
  undoneOurFiles: string[]
  /** Why it cannot be committed as it is. */
  fault?: Cause
}

export interface Landing {
  message(trailers: Trailers): string
  /** The commit's second parent. */
  merges?: string
  /** Marks the task as done in our files, which go into the same commit. */
  record?(): void
  takeBack?(): void
}

export interface Landed {
  kind: 'landed'
  /** Missing where nothing is committed. */
  commit?: string
  parent?: string
  files: string[]
}

/** The work has to be merged with what has been committed meanwhile, or a git hook rewrote it. */
export type Changed = {kind: 'changed'; by: 'merge'} | {kind: 'changed'; by: 'hook'; paths: string[]}

export interface Parking {
  /** The branch that holds the task's work, if there is any. */
  branch?: string
  files: string[]
  /** Work that no branch of this repository can hold, and that is still in the tree. */
  stranded: string[]
}
