import {outsideTests, program, type Reading, type Tool, tally} from '../tool'
import {onlyLintsFailed} from './clippy'

export const cargoTest: Tool = {
  name: 'cargo test',
  command: program('cargo (?:\\+\\S+ )?(?:test|t)'),
  read(lines: readonly string[]): Reading | 'unreadable' | undefined {
    const uncompiled = lines.flatMap((line) => /^error: (could not compile `[^`]+`)/.exec(line)?.[1] ?? [])
    if (uncompiled.length > 0 && !onlyLintsFailed(lines)) {
      return {
        failures: [...new Set(uncompiled)],
        ran: 0,
        checkedNothing: 'could not compile the code. Mend that first.',
      }
    }
    const results = lines.filter((line) => /^test result: (?:ok|FAILED)\. /.test(line))
    const {failed, crashed} = targetsIn(lines)
    const started = lines.filter((line) => /^running \d+ tests?$/.test(line)).length
    if (started > results.length + crashed.length) return 'unreadable'
    if (results.length + crashed.length === 0) return undefined
    // Targets are named on stderr and tests on stdout, so only their order ties them together.
    const lists = listsIn(lines)
    if (lists.length !== failed.length || lists.flat().length !== tally(results.join(), 'failed')) return 'unreadable'
    const reading: Reading = {
      failures: [
        ...lists.flatMap((names, at) => names.map((name) => `${failed[at]} > ${name}`)),
        ...crashed.map(outsideTests),
      ],
      ran: tally(results.join(), 'passed', 'failed'),
    }
    if (reading.failures.length > 0 && !lines.some((line) => /^error: \d+ targets? failed:/.test(line))) {
      reading.stoppedEarly = '`cargo test` stops at the first target that fails. Add `--no-fail-fast` to run the rest.'
    } else if (crashed.length > 0)
      reading.stoppedEarly = `The tests of ${crashed[0]} crashed, so the rest of them never ran.`
    return reading
  },
}

function targetsIn(lines: readonly string[]): {failed: string[]; crashed: string[]} {
  const [failed, crashed]: [string[], string[]] = [[], []]
  for (const line of lines) {
    const target = /^error: (?:doc)?test failed, to rerun pass [`'](.*)[`']$/.exec(line)?.[1]
    if (target) failed.push(target)
    if (line.startsWith("  process didn't exit successfully: ")) crashed.push(...failed.splice(-1))
  }
  return {failed, crashed}
}

/** The names of the failed tests, for each target that has some. */
function listsIn(lines: readonly string[]): string[][] {
  const lists: string[][] = []
  let names: string[] = []
  for (const line of lines) {
    if (line === 'failures:') names = []
    else if (line.startsWith('test result: FAILED. ')) lists.push(names.splice(0))
    else if (/^ {4}\S/.test(line) && !/^ {4}(?:`|Finished )/.test(line))
      names.push(line.trim().replace(/ \(line \d+\)/, ''))
  }
  return lists
}
