/** What one tool said, over all its runs in one stream of output. */
export interface Reading {
  failures: string[]
  /** How many tests passed or failed. A tool that has no tests gives none. */
  ran?: number
  /** Why tests after a failure never ran, and how to have them run. */
  stoppedEarly?: string
  /** Why the tool checked next to nothing, so that its failures stand for any number of others. */
  checkedNothing?: string
}

export interface Tool {
  name: string
  /** Matches a command that runs the tool. */
  command: RegExp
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

export const notLoaded = 'did not load'
