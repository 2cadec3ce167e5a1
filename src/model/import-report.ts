import type {Counts} from './plan'

export interface SourceReport {
  from: string
  /** Undefined where no tasks were recognised, and the text waits for `plan`. */
  format?: string
  spec: string
  specFile: string
  changed: boolean
  added: number
  updated: number
  removed: number
  counts: Counts
  /** The source's gates, and whether `build` will run each. */
  gates: {command: string; active: boolean}[]
  qualityLevel?: string
  branch?: string
  warnings: string[]
}

export interface ImportReport {
  dryRun: boolean
  sources: SourceReport[]
}
