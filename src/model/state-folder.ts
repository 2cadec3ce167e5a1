/** A folder that an agent writes to as it works. The names in it that end in a slash are folders. */
export interface StateFolder {
  path: string
  /** What the agent would obey or run when the user next starts it. */
  settings?: readonly string[]
  /** Folders that the agent must write, and whose content its other sessions run. */
  unshared?: readonly string[]
}
