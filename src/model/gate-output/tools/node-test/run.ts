import {outsideTests} from '../../tool'

export interface FailedTest {
  file: string
  /** The names of its suites, then its own. */
  path: string[]
  isFile: boolean
}

export interface NodeRun {
  failed: FailedTest[]
  ran: number
}

export function failedTest(location: string, path: string[]): FailedTest {
  const file = location.replace(/:\d{1,9}:\d{1,9}$/, '').replace(/^file:\/\//, '')
  const [name = ''] = path
  return {
    file,
    path,
    isFile: location.endsWith(':1:1') && (file.endsWith(`/${name}`) || `/${name}`.endsWith(`/${file}`)),
  }
}

export function nameOf({file, path, isFile}: FailedTest): string {
  return isFile ? outsideTests(file) : [file, ...path].filter(Boolean).join(' > ')
}

/** The closing lines of every run, added up. Each starts with `mark`. */
export function totalsOf(lines: readonly string[], mark: string): {runs: number; passed: number; failed: number} {
  const totals = {runs: 0, passed: 0, failed: 0}
  const sums = new Map<string, number>()
  for (const line of lines) {
    const [, key, amount] = (line[0] === mark && /^. (pass|fail|cancelled|duration_ms) ([\d.]+)$/.exec(line)) || []
    if (key) sums.set(key, Number(amount))
    if (key !== 'duration_ms' || sums.size < 4) continue
    totals.runs += 1
    totals.passed += sums.get('pass') ?? 0
    totals.failed += (sums.get('fail') ?? 0) + (sums.get('cancelled') ?? 0)
    sums.clear()
  }
  return totals
}
