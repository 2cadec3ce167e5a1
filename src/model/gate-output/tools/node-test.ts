import {notLoaded, type Reading, type Tool} from '../tool'

export const nodeTest: Tool = {
  name: 'node:test',
  command: /(?:^|[ /])(?:node|tsx) (?:\S+ ){0,20}--test(?: |$)/,
  read(lines: readonly string[]): Reading | 'unreadable' | undefined {
    const text = lines.join('\n')
    const summary = /^# pass (\d+)\n# fail (\d+)$/m.exec(text)
    if (!summary) return undefined
    const failures = lines.flatMap((line) => /^not ok \d+ - (.*)$/.exec(line)?.[1] ?? [])
    if (failures.length !== Number(summary[2])) return 'unreadable'
    return {
      failures: failures.map((name) => (/\.[cm]?js$/.test(name) ? `${name} ${notLoaded}` : name)),
      ran: Number(summary[1]) + failures.length,
    }
  },
}
