import {program, type Reading, type Tool, tally, withoutLineNumbers} from '../tool'

export const eslint: Tool = {
  name: 'ESLint',
  command: program('eslint|next lint'),
  read(lines: readonly string[]): Reading | 'unreadable' | undefined {
    if (lines.some((line) => line.startsWith('Oops! Something went wrong!'))) return 'unreadable'
    const [errors, warnings]: [string[], string[]] = [[], []]
    let file = ''
    for (const [at, line] of lines.entries()) {
      const [, severity, text = ''] = /^ +\d+:\d+ +(error|warning) {2}(.*)$/.exec(line) ?? []
      if (!severity) {
        // A message may have several lines, but only a file's name follows an empty one.
        if (/^\S/.test(line) && !lines[at - 1]) file = line
        continue
      }
      const problems = severity === 'error' ? errors : warnings
      problems.push(`${file}: ${withoutLineNumbers(text.trim().replace(/(?<! ) {2,}(\S+)$/, ' ($1)'))}`)
    }
    const counts = lines.filter((line) => /^✖ \d+ problems? \(\d+ errors?, \d+ warnings?\)$/.test(line)).join()
    if (errors.length !== tally(counts, 'error', 'errors')) return 'unreadable'
    if (!counts) return undefined
    if (!lines.some((line) => line.startsWith('ESLint found too many warnings'))) return {failures: errors}
    return warnings.length === tally(counts, 'warning', 'warnings')
      ? {failures: [...errors, ...warnings]}
      : 'unreadable'
  },
}
