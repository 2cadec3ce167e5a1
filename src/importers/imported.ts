export interface ImportedTask {
  /** The source's own id, where it has one. */
  id?: string
  title: string
  description?: string
  acceptanceCriteria?: string[]
  /** By the source's ids. */
  dependsOn?: string[]
  status: 'pending' | 'completed' | 'skipped'
  /** Lowest first. Ties keep the source's order. */
  priority?: number
  /** A file that holds the task's real text, as the source spells it. */
  detailFile?: string
  /** Other fields that are worth passing on to the agent. */
  extra?: Record<string, unknown>
}

/** Another tool's task list, in the source's order. */
export interface ImportedList {
  /** What to call the format, such as "checkbox list". */
  format: string
  name?: string
  /** Rules and notes that hold for every task. */
  context?: string
  qualityLevel?: string
  gates?: string[]
  branchName?: string
  tasks: ImportedTask[]
}

/** Goes by content. Undefined where the text is not of its kind; a Problem where it is, but broken. */
export type Importer = (source: {name: string; text: string}) => ImportedList | undefined

/** Missing only if every list is: an empty one frees a task to run in parallel, which a missing one does not. */
export function joinDependencies(...lists: (string[] | undefined)[]): string[] | undefined {
  return lists.some(Boolean) ? lists.flatMap((list) => list ?? []) : undefined
}
