/** The commits that the user asks for and no agent makes. Work `in place` is in the user's tree, and `by hand` a copy of it. */
const kinds = ['undo', 'by hand', 'in place', 'sync'] as const
type Unaided = (typeof kinds)[number]

/** Its tree has an id of its own, so that nothing takes it for an attempt at the task, not even a recovery. */
export function unaidedId(taskId: string, kind: Unaided): string {
  return `${taskId} (${kind})`
}

export function unaidedKind(id: string): Unaided | undefined {
  return kinds.find((kind) => id.endsWith(` (${kind})`))
}
