export interface Finding {
  check: string
  /** An error would stop a build; a warning would not. */
  level: 'ok' | 'skipped' | 'warning' | 'error'
  message: string
  fix: string | null
}

export interface Setting {
  key: string
  value: unknown
  /** A file's path, "environment" or "default". */
  source: string
}

/** What `doctor` found. */
export interface Diagnosis {
  ok: boolean
  findings: Finding[]
  settings: Setting[]
}
