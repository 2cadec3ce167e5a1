import type {Edit} from 'jsonc-parser'

/** A place in a file where something can be marked as done. */
export interface Mark {
  /** The words beside it, among which its task's title is. */
  label: string
  edits: Edit[]
}

/** A list's own word for done, so that its tool still understands the file. */
export function doneWordAmong(statuses: readonly unknown[], usual: string): string {
  const isDone = (status: unknown): status is string =>
    typeof status === 'string' && /^(?:done|completed?|passed|passing|finished|closed)$/i.test(status)
  return statuses.find(isDone) ?? usual
}
