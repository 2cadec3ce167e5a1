export interface ImportedTask {
  /** The source's own id, where it has one. */
  id?: string
  title: string
  description?: string
  acceptanceCriteria?: string[]
  /** By the source's ids, or else its titles. */
  dependsOn?: string[]
  status: 'pending' | 'completed' | 'skipped'
  /** Lowest first. Ties keep the source's order. */
  priority?: number
  /** A file that holds the task's real text, as the source spells it. */
  detailFile?: string
  /** Other fields that are worth passing on to the agent. */
  extra?: Record<string, unknown>
  /** What to tell the user about how it was read. Tasks with the same caveat share one warning. */
  caveats?: string[]
}

/** Another tool's task list, in the source's order. */
export interface ImportedList {
  /** What to call the format, such as "checkbox list". */
  format: string
  name?: string
  /** Rules and notes that hold for every task. */
  context?: string
  /** What must hold once every task is done. */
  criteria?: string[]
  qualityLevel?: string
  gates?: string[]
  branchName?: string
  tasks: ImportedTask[]
  warnings?: string[]
}

export interface SourceFile {
  /** What messages call it. */
  name: string
  text: string
  /** Its folder, from the project's. */
  folder?: string
  /** The text of another file, by its path from that folder. */
  beside?(path: string): string | undefined
}

export const maxTitle = 100
// The context is in every prompt, and the agent can read the rest in the spec.
export const maxContext = 4000
export const mendIt = 'Mend the file, then run the command again. Nothing was changed.'

/** Goes by content. Undefined where the text is not of its kind; a Problem where it is, but broken. */
export type Importer = (source: SourceFile) => ImportedList | undefined

/** Missing only if every list is: an empty one frees a task to run in parallel, which a missing one does not. */
export function joinDependencies(...lists: (string[] | undefined)[]): string[] | undefined {
  return lists.some(Boolean) ? lists.flatMap((list) => list ?? []) : undefined
}
