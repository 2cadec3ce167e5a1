import type {Cause} from '../../model/outcome'
import type {RedGates} from '../../project/watched-branches'
import type {Submission} from '../check'
import type {Baseline} from './gates'

export function redGatesOf(baseline: Baseline): RedGates {
  return [...baseline].map(([command, {known}]) => ({command, failures: known && [...known.failures]}))
}

/** The gates that were green `before`, or that have a failure which they did not have. */
export function worseThan(before: RedGates, now: Baseline): Cause[] {
  return [...now].flatMap(([command, {cause, known}]) => {
    const old = before.find((gate) => gate.command === command)
    const isNoWorse = old && (!old.failures || known?.failures.every((name) => old.failures?.includes(name)))
    return isNoWorse ? [] : cause
  })
}

/** Whether the gates let an old failure through which a task that has landed since has mended. */
export function undoesMending({gates, tree, findings: {baseline}}: Submission): boolean {
  if (!baseline || gates.baselineAt(tree.checkpoint?.base) === gates.baseline) return false
  return worseThan(redGatesOf(gates.baseline), baseline).length > 0
}
