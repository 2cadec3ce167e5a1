import {missedCoverage, onePerTest, outsideTests, program, type Reading, type Tool, tally} from '../tool'

export const jest: Tool = {
  name: 'Jest',
  command: program('jest|(?:react-scripts|craco) test'),
  read(lines: readonly string[]): Reading | 'unreadable' | undefined {
    const summaries = lines.filter((line) => /^Test Suites: .*\d total$/.test(line))
    const counts = lines.filter((line) => /^Tests: .*\d total$/.test(line)).join()
    const found = namesIn(lines)
    if (summaries.length === 0) return found.tests.length > 0 ? 'unreadable' : undefined
    const tests = onePerTest(found.tests, tally(counts, 'failed'))
    if (!tests || !counts || found.failedFiles !== tally(summaries.join(), 'failed')) return 'unreadable'
    const isCutShort = summaries.some((row) => tally(row, 'failed', 'passed', 'skipped') < tally(row, 'total'))
    return {
      failures: [...found.crashed, ...tests, ...lines.flatMap(coverageIn)],
      ran: tally(counts, 'failed', 'passed'),
      ...(isCutShort && {stoppedEarly: 'Jest stopped before its last file. Remove `--bail` to run them all.'}),
    }
  },
}

function namesIn(lines: readonly string[]): {tests: string[]; crashed: Set<string>; failedFiles: number} {
  const found = {tests: [] as string[], crashed: new Set<string>(), failedFiles: 0}
  let file: string | undefined
  let isRepeat = false
  let isCounted = false
  for (const line of lines) {
    if (line === 'Summary of all failing tests') isRepeat = true
    if (line.startsWith('Test Suites: ')) [isRepeat, file] = [false, undefined]
    if (isRepeat) continue
    const [, result, path = ''] = /^ ?(FAIL|PASS) (.*)$/.exec(line) ?? []
    if (result) file = result === 'FAIL' ? fileIn(path) : undefined
    if (result) isCounted = false
    const title = /^ {2}● (\S.*)$/.exec(line)?.[1]
    if (!file || !title || title === 'Console') continue
    // Vitest prints FAIL too, so a file counts once Jest names a failure in it.
    if (!isCounted) found.failedFiles += 1
    isCounted = true
    if (title === 'Test suite failed to run') found.crashed.add(outsideTests(file))
    else found.tests.push(`${file} > ${title.replaceAll(' › ', ' > ')}`)
  }
  return found
}

/** A slow file is followed by its time, and with `--logHeapUsage` by its memory. */
function fileIn(text: string): string {
  return text
    .replace(/ \(\d[\w., ]{0,60}\)$/, '')
    .trim()
    .replace(/^\.\//, '')
}

function coverageIn(line: string): string[] {
  if (!line.startsWith('Jest: ') || !/threshold|not met|Coverage data/.test(line)) return []
  const kind = /statements|branches|lines|functions/.exec(line)?.[0] ?? 'files'
  const where = /"([^"]*)"/.exec(line)?.[1] ?? 'global'
  return [missedCoverage(where === 'global' ? kind : `${kind} in ${where}`)]
}
