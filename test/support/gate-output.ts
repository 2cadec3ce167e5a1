import {readFileSync} from 'node:fs'
import {type GateReport, readGateOutput} from '../../src/model/gate-output/report'

/** Where the recordings say that they were made. */
export const dir = '/home/user/shop'

export function recording(name: string): string {
  return readFileSync(new URL(`../fixtures/gate-output/${name}.txt`, import.meta.url), 'utf8')
}

/** The report of a gate that printed these recordings, one after the other. */
export function reportOf(...names: string[]): GateReport {
  const report = readGateOutput(names.map(recording).join(''), {dir})
  if (!report) throw new Error(`${names.join(' and ')} is not recognised`)
  return report
}
