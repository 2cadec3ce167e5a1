import type {GateReport} from './report'

export type Comparison = {kind: 'known'} | {kind: 'new'; failures: string[]} | {kind: 'incomplete'; why: string}

export function whyNoBaseline(
  command: string,
  _report: GateReport,
  _scripts: Record<string, string>,
): string | undefined {
  return command.includes('&&') ? 'A failing command hides those after `&&`. Make each a gate of its own.' : undefined
}

export function caveatOf(_report: GateReport): string | undefined {
  return undefined
}

export function compareWithBaseline(baseline: GateReport, now: GateReport): Comparison {
  const failures = now.failures.filter((name) => !baseline.failures.includes(name))
  return failures.length > 0 ? {kind: 'new', failures} : {kind: 'known'}
}
