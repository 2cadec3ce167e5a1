import {missedCoverage, type Reading, type Tool} from '../tool'
import {type NodeRun, nameOf} from './node-test/run'
import {readSpec} from './node-test/spec'
import {readTap} from './node-test/tap'

export const nodeTest: Tool = {
  name: 'node:test',
  command: /(?:^|[ /])(?:(?:node|tsx) (?:\S+ ){0,20}(?:--test|\S*test\S{0,200}\.[cm]?[jt]s)|borp)(?: |$)/,
  read(lines: readonly string[]): Reading | 'unreadable' | undefined {
    const [tap, spec] = [readTap(lines), readSpec(lines)]
    if (tap === 'unreadable' || spec === 'unreadable') return 'unreadable'
    const runs: NodeRun[] = [tap, spec].flatMap((run) => run ?? [])
    if (runs.length === 0) return undefined
    const coverage = lines.flatMap((line) => /^[#ℹ] Error: [\d.]+% (\w+) coverage does not meet/.exec(line)?.[1] ?? [])
    const failed = runs.flatMap((run) => run.failed)
    return {
      failures: [...failed.map(nameOf), ...coverage.map(missedCoverage)],
      // Node counts a file that crashed as a test.
      ran: runs.reduce((sum, run) => sum + run.ran, 0) - failed.filter((test) => test.isFile).length,
    }
  },
}
