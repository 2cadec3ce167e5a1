import type {Config} from '../model/config'
import type {RunEnd} from '../model/run-end'
import {count} from '../model/text'
import {addUsage, noUsage, type Usage} from '../model/usage'

/** What the run has spent, against its caps. */
export class Budget {
  iterations = 0
  usage: Usage = noUsage

  constructor(private readonly limits: Config['limits']) {}

  startIteration(): number {
    this.iterations += 1
    return this.iterations
  }

  spend(usage: Usage | null): void {
    this.usage = addUsage(this.usage, usage ?? noUsage)
  }

  /** Why no further attempt may start, if that is so. */
  exhausted(): RunEnd | undefined {
    const {maxIterations} = this.limits
    if (!maxIterations || this.iterations < maxIterations) return undefined
    const message = `Reached the cap of ${count(maxIterations, 'iteration')}.`
    return {reason: 'max-iterations', message, nextStep: 'Run the same command again to carry on.'}
  }
}
