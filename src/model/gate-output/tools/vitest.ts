import {missedCoverage, onePerTest, outsideTests, program, type Reading, type Tool, tally} from '../tool'

export const vitest: Tool = {
  name: 'Vitest',
  command: program('vitest'),
  read(lines: readonly string[]): Reading | 'unreadable' | undefined {
    const rows = (label: string): string[] => lines.filter((line) => line.trimStart().startsWith(`${label}  `))
    const sum = (label: string, ...words: string[]): number => tally(rows(label).join(), ...words)
    const summaries = rows('Test Files')
    if (lines.filter((line) => /^ RUN {2}v\d/.test(line)).length > summaries.length) return 'unreadable'
    if (summaries.length === 0) return undefined
    const found = namesIn(lines)
    const tests = onePerTest(found.tests, sum('Tests', 'failed'))
    const suites = onePerTest(found.suites, found.suiteCount)
    if (!tests || !suites || found.unhandled.length !== sum('Errors', 'error', 'errors')) return 'unreadable'
    if (sum('Test Files', 'failed') > tests.length + suites.length) return 'unreadable'
    const isCutShort = [...summaries, ...rows('Tests')].some(
      (row) =>
        tally(row, 'failed', 'passed', 'skipped', 'todo', 'expected') < Number(/\((\d{1,9})\)$/.exec(row)?.[1] ?? 0),
    )
    return {
      failures: [...suites, ...tests, ...found.unhandled, ...lines.flatMap(coverageIn)],
      ran: sum('Tests', 'failed', 'passed'),
      ...(isCutShort && {stoppedEarly: 'Vitest stopped before its last test. Remove `--bail` to run them all.'}),
    }
  },
}

function namesIn(lines: readonly string[]): {
  tests: string[]
  suites: string[]
  suiteCount: number
  unhandled: string[]
} {
  const [tests, suites, unhandled]: [string[], string[], string[]] = [[], [], []]
  let suiteCount = 0
  let section: string[] | undefined
  for (const [at, line] of lines.entries()) {
    const [, heading = '', amount] = /^⎯+ ([A-Za-z ]{1,40}?)(?: (\d+))? ⎯/.exec(line) ?? []
    if (heading) section = heading === 'Failed Tests' ? tests : heading === 'Failed Suites' ? suites : undefined
    if (heading === 'Failed Suites') suiteCount += Number(amount)
    else if (heading && !section && heading !== 'Unhandled Errors') unhandled.push(`${heading}: ${lines[at + 1]}`)
    if (!section || !/^ FAIL {2}.* [>[] /.test(line)) continue
    const name = line.slice(' FAIL  '.length).trim()
    section.push(section === suites ? outsideTests(name.split(' [ ')[0] ?? name) : name)
  }
  return {tests, suites, suiteCount, unhandled}
}

function coverageIn(line: string): string[] {
  const [, kind, file] = /^ERROR: (?:Coverage for|Uncovered) (\w+) \([^)]*\)(?:.* for (\S{1,500})$)?/.exec(line) ?? []
  return kind ? [missedCoverage(file ? `${kind} in ${file}` : kind)] : []
}
