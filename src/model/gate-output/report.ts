import {printable} from '../text'
import {tools} from './tools'

export interface GateReport {
  tools: string[]
  failures: string[]
}

export function readGateOutput(
  output: string,
  context: {dir: string; junitFiles?: readonly string[]},
): GateReport | undefined {
  const lines = printable(output).replaceAll(`${context.dir}/`, '').split('\n')
  const report: GateReport = {tools: [], failures: []}
  for (const tool of tools) {
    const reading = tool.read(lines)
    if (reading === 'unreadable') return undefined
    if (!reading) continue
    report.tools.push(tool.name)
    report.failures.push(...reading.failures)
  }
  return report.failures.length > 0 ? report : undefined
}
