import {missedCoverage, outsideTests, program, type Reading, type Tool, tally} from '../tool'

const summary =
  /^(?:=+ )?(?:\d+ [a-z ]{1,30}(?:, \d+ [a-z ]{1,30}){0,12}|no tests ran) in [\d.]+s(?: \([\d:]+\))?(?: =+)?$/

export const pytest: Tool = {
  name: 'pytest',
  command: program('pytest|py\\.test'),
  read(lines: readonly string[]): Reading | 'unreadable' | undefined {
    const summaries = lines.filter(
      (line) => summary.test(line) && /passed|failed|error|skipped|deselected|no tests/.test(line),
    )
    if (lines.filter((line) => /^=+ test session starts =+$/.test(line)).length > summaries.length) return 'unreadable'
    if (summaries.length === 0) return undefined
    if (lines.some((line) => line.startsWith('INTERNALERROR>'))) return 'unreadable'
    const counts = summaries.join()
    const failures = namesIn(lines)
    if (failures.length !== tally(counts, 'failed', 'error', 'errors')) return 'unreadable'
    const reading: Reading = {failures, ran: tally(counts, 'failed', 'passed', 'xfailed', 'xpassed')}
    for (const line of lines) {
      if (/^FAIL Required test coverage/.test(line)) failures.push(missedCoverage('lines'))
      const reason = /^!+ (.*) !+$/.exec(line)?.[1]
      if (!reason) continue
      if (reason.includes('stopping after')) {
        reading.stoppedEarly = 'pytest stopped at a failure. Remove `-x` or `--maxfail` to run every test.'
      } else if (reason.includes('during collection')) {
        reading.checkedNothing =
          'could not collect its tests. Install the dependencies, or mend the files that fail to load.'
      } else {
        failures.push('pytest was interrupted')
        reading.stoppedEarly = 'pytest was interrupted, so the tests after that never ran.'
      }
    }
    return reading
  },
}

function namesIn(lines: readonly string[]): string[] {
  const names: string[] = []
  let isListed = false
  for (const line of lines) {
    if (/^=+ short test summary info =+$/.test(line)) isListed = true
    else if (summary.test(line)) isListed = false
    const [, kind, rest = ''] = (isListed && /^(FAILED |ERROR |SUBFAILED)(.*)$/.exec(line)) || []
    if (!kind) continue
    const id = withoutMessage(rest)
    if (kind !== 'ERROR ') names.push(id)
    else names.push(id.includes('::') ? `${id} (setup or teardown)` : outsideTests(id))
  }
  return names
}

/** A dash starts the message, unless it stands in the brackets of a test's parameters. */
function withoutMessage(text: string): string {
  const dash = text.indexOf(' - ')
  if (dash < 0) return text
  const head = text.slice(0, dash)
  if (!head.includes('[') || head.endsWith(']')) return head
  const end = text.indexOf('] - ')
  return end >= 0 ? text.slice(0, end + 1) : text.endsWith(']') ? text : head
}
