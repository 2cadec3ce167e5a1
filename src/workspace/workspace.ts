import type {RunEnd} from '../model/run-end'
import type {SyncSource} from '../model/sync-task'
import type {Project} from '../project/locate'
import type {OurFiles} from '../project/our-files'
import type {Tree} from './tree/tree'
import type {BranchWatch} from './unchecked/branch-watch'

/** Where a run keeps its plan and gets its trees: the user's checkout, a worktree of its own, or a folder without git. */
export interface Workspace {
  readonly project: Project
  readonly ourFiles: OurFiles
  readonly branch?: string
  /** These two are missing where nothing is committed. `base` is the commit that the next task starts from. */
  readonly watch?: BranchWatch
  readonly base?: string
  /** Finds out, before anything is paid for, whether a commit with this message could be made. */
  checkCanCommit(message: string): Promise<void>
  /** Readies it for up to `workers` tasks at once. Returns the folder in which the gates are to run first. */
  open(workers: number): Promise<string>
  /** What the gates have left behind by now is no task's work. */
  afterFirstGates(): Promise<void>
  /** With a `source`, the tree begins with the merge of that in it. */
  treeFor(taskId: string, source?: SyncSource): Promise<Tree>
  /** Clears away what only tasks needed, and commits what is left of our files. */
  close(end: RunEnd): Promise<void>

  /** The slow part of making a worktree, which waits until the run has listeners. */
  install?(): Promise<void>
  /** Removes a worktree. Returns the end as the user is to be told it. */
  leave?(end: RunEnd): Promise<RunEnd>
}
