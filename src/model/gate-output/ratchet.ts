import {whyCommandHides} from './hidden-commands'
import type {GateReport, Suite} from './report'

export type Comparison = {kind: 'known'} | {kind: 'new'; failures: string[]} | {kind: 'incomplete'; why: string}

/** Why it is unsafe to excuse this report's failures, and the fix. `scripts` are those of package.json. */
export function whyNoBaseline(
  command: string,
  report: GateReport,
  scripts: Record<string, string>,
): string | undefined {
  for (const suite of report.suites) {
    if (suite.checkedNothing) return `${nameOf(suite)} ${suite.checkedNothing}`
    if (suite.ran === 0 && suite.failed > 0) {
      return `${nameOf(suite)} could load no test. Install the dependencies, or mend the files that fail to load.`
    }
  }
  return whyCommandHides(command, report, scripts)
}

/** Says what never ran because a tool stopped early. */
export function caveatOf(report: GateReport): string | undefined {
  return [...new Set([report, ...report.suites].flatMap(({stoppedEarly}) => stoppedEarly ?? []))].join(' ') || undefined
}

export function compareWithBaseline(baseline: GateReport, now: GateReport): Comparison {
  const unspent = new Map<string, number>()
  for (const name of baseline.failures) unspent.set(name, (unspent.get(name) ?? 0) + 1)
  const failures = now.failures.filter((name) => {
    const left = unspent.get(name) ?? 0
    unspent.set(name, left - 1)
    return left <= 0
  })
  if (failures.length > 0) return {kind: 'new', failures}
  const why = whyIncomplete(baseline, now)
  return why ? {kind: 'incomplete', why} : {kind: 'known'}
}

function whyIncomplete(baseline: GateReport, now: GateReport): string | undefined {
  if (now.stoppedEarly && !baseline.stoppedEarly) return now.stoppedEarly
  for (const before of baseline.suites) {
    const suite = now.suites.find(({tool, stream}) => tool === before.tool && stream === before.stream)
    if (suite?.stoppedEarly && !before.stoppedEarly) return suite.stoppedEarly
    // tsc and ESLint count nothing, and say nothing once they are mended.
    if (before.ran === undefined) continue
    if (!suite && wasCutOff(before, now)) continue
    if (!suite) return `${nameOf(before)} no longer reports, so it may not have run.`
    const ran = suite.ran ?? 0
    if (isFarFewer(ran, before.ran))
      return `${nameOf(suite)} ran far less than before: its count fell from ${before.ran} to ${ran}.`
  }
  return undefined
}

/** Which packages end before a runner stops at an old failure is a race. */
function wasCutOff({stream}: Suite, now: GateReport): boolean {
  return now.stoppedEarly !== undefined && now.streams.some(({name, end}) => name === stream && end === 'unfinished')
}

/** A task may remove a fifth of the tests, or five from a small suite, but never more than half. */
function isFarFewer(ran: number, before: number): boolean {
  return before - ran > Math.min(Math.max(5, before / 5), before / 2)
}

function nameOf({tool, stream}: Suite): string {
  return stream ? `${tool} in ${stream}` : tool
}
