/** What one tool said, over all its runs in one stream of output. */
export interface Reading {
  failures: string[]
  /** How many tests passed or failed, or the nearest count that the tool gives. A tool that is silent when it passes has none. */
  ran?: number
  /** Why tests after a failure never ran, and how to have them run. */
  stoppedEarly?: string
  /** Why the tool checked next to nothing, so that its failures may hide any number of others. It follows the tool's name. */
  checkedNothing?: string
}

export interface Tool {
  name: string
  /** Matches a command that runs the tool. */
  command: RegExp
  /** Without these, it leaves out some failures and does not say so. */
  flagsToShowAll?: readonly string[]
  /** `undefined` if the tool is not in these lines, and `unreadable` if it is but they do not add up. */
  read(lines: readonly string[]): Reading | 'unreadable' | undefined
}

/** The number before each of these words in a summary such as "1 failed, 2 passed", added up. */
export function tally(summary: string, ...words: string[]): number {
  let total = 0
  for (const [, amount, word = ''] of summary.matchAll(/\b(\d{1,9}) ([a-z]+)/g)) {
    if (words.includes(word)) total += Number(amount)
  }
  return total
}

/** Matches a command in which one of these programs is a word, or ends a path. */
export function program(names: string): RegExp {
  return new RegExp(`(?:^|[ /\\\\])(?:${names})(?:\\.(?:[cm]?js|cmd|exe)|@\\S+)?(?: |$)`)
}

export function outsideTests(file: string): string {
  return `${file} failed outside its tests`
}

export function missedCoverage(what: string): string {
  return `coverage of ${what} is below its threshold`
}

/** Some tools print a test's name once for each of its errors. `undefined` if the names cannot be `count` tests. */
export function onePerTest(names: string[], count: number): string[] | undefined {
  const distinct = [...new Set(names)]
  if (count < distinct.length || count > names.length) return undefined
  return count === distinct.length ? distinct : names
}

/** Some messages point at a second place in the file, which moves with every edit above it. */
export function withoutLineNumbers(message: string): string {
  return message.replace(/\b(line|column) \d+/g, '$1 N')
}

/** Without its dependencies a checker knows few types, and most of what it says is that it cannot find them. */
export function lacksPackages(failures: readonly string[], notFound: RegExp): Pick<Reading, 'checkedNothing'> {
  const missing = failures.filter((failure) => notFound.test(failure)).length
  return missing > 0 && missing * 2 >= failures.length
    ? {checkedNothing: 'cannot find the packages that the code imports. Install the dependencies.'}
    : {}
}
