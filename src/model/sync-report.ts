export interface SyncedFile {
  from: string
  ticked: {taskId: string; title: string}[]
  /** Tasks that are over here, and that the file was not told of. */
  notTicked: {taskId: string; title: string; reason: string}[]
}

export interface SyncReport {
  dryRun: boolean
  files: SyncedFile[]
}
