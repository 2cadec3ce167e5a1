/** A side is undefined where the file does not exist. */
export interface ChangedFile {
  /** From the repository root. */
  path: string
  before?: string
  after?: string
}

const testFile = /\.(test|spec)\.[cm]?[jt]sx?$|(^|\/)test_[^/]*\.py$|_(test|spec)\.(py|go|rb)$|Test\.java$/

/** Whether a finding could depend on this file's earlier text. `after` is undefined for a deleted file. */
export function isWatched(path: string, _after: string | undefined, _gates: readonly string[]): boolean {
  return testFile.test(path)
}

/** One short line per finding, naming its kind and path. */
export function findTampering(files: readonly ChangedFile[], _gates: readonly string[]): string[] {
  return files
    .filter(({before, after}) => after === undefined && !files.some((other) => other.after === before))
    .map(({path}) => `deleted the test file ${path}`)
}
