import {program, type Reading, type Tool, tally, withoutLineNumbers} from '../tool'

export const golangciLint: Tool = {
  name: 'golangci-lint',
  command: program('golangci-lint'),
  flagsToShowAll: ['--max-same-issues=0', '--max-issues-per-linter=0'],
  read(lines: readonly string[]): Reading | 'unreadable' | undefined {
    const counts = lines.filter((line) => /^\d+ issues:$/.test(line)).join()
    if (!counts) return undefined
    const failures = lines.flatMap((line) => {
      const [, path, message = ''] = /^(\S.{0,500}?\.(?:go|mod))(?::\d+){1,2}: (.*\([\w-]+\))$/.exec(line) ?? []
      // Its cache gives a file the folder of whichever worktree was checked first.
      return path ? `${path.split(/[/\\]/).at(-1)}: ${withoutLineNumbers(message)}` : []
    })
    if (lines.some((line) => line.startsWith('* typecheck: '))) {
      return {failures: ['the code does not compile'], checkedNothing: 'could not compile the code. Mend that first.'}
    }
    return failures.length === tally(counts, 'issues') ? {failures} : 'unreadable'
  },
}
