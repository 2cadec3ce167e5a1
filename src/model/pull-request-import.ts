export interface FeedbackItem {
  kind: 'thread' | 'check'
  taskId: string
  title: string
  url?: string
  /** `known`: it has had its task. `continued`: so has this thread, but people have written since our reply. */
  change: 'added' | 'known' | 'continued'
}

export interface PullRequestImport {
  dryRun: boolean
  number: number
  url: string
  branch: string
  tasks: FeedbackItem[]
  /** The addresses of the comments whose authors are not trusted. A thread goes with its first comment. */
  leftOut: string[]
  /** The command that builds the new tasks, unless a run has taken them. */
  next?: string
}
