import {type Agent, when} from '../agents/agent'
import type {Config} from '../model/config'
import {formatDuration, formatLocalTime} from '../model/duration'
import type {EventOf} from '../model/events'
import {Problem} from '../model/problem'
import type {RunEnd} from '../model/run-end'
import {cli, count} from '../model/text'
import {nextTimeOfDay} from '../model/time-of-day'
import {addUsage, formatCost, formatTokens, noUsage, totalTokens, type Usage} from '../model/usage'

/** What the run has spent and how it is faring, against its caps and its circuit breaker. */
export class Budget {
  private readonly start = Date.now()
  /** The time of `limits.until`, and otherwise infinite. */
  readonly deadline: number
  iterations = 0
  private usage: Usage = noUsage
  private cutOffAttempts = 0
  private failedTasks = 0
  private idleAttempts = 0
  private readonly warned = new Set<string>()

  constructor(
    private readonly limits: Config['limits'],
    private readonly warn: (text: string) => void,
  ) {
    this.deadline = limits.until ? nextTimeOfDay(limits.until, this.start) : Number.POSITIVE_INFINITY
  }

  /** A cap that cannot be measured would be no cap. One that is measured in part gets a warning. */
  requireMeters(agents: readonly Agent[]): void {
    const {maxCostUsd, maxTokens} = this.limits
    const noCost = maxCostUsd && agents.find(({reportsCost}) => !reportsCost)
    if (noCost) {
      const nextStep = 'Cap tokens with --max-tokens (limits.maxTokens) instead, or use --max-time or --max-iterations.'
      throw new Problem(`${noCost.name} reports no cost, so a cost cap cannot hold.`, nextStep)
    }
    const noTokens = maxTokens && agents.find(({reportsNothing}) => reportsNothing)
    if (noTokens)
      throw new Problem(
        `${noTokens.name} reports no tokens, so a token cap cannot hold.`,
        'Use --max-time or --max-iterations.',
      )
    for (const {name, leavesOut} of agents) {
      if (leavesOut && (maxCostUsd || maxTokens)) this.warnOfGap(`The figures of ${name} leave out ${leavesOut}`)
    }
    const {maxQuota, overage} = this.limits
    const flags = [...when(maxQuota, '--max-quota'), ...when(overage === false, '--no-overage')].join(' and ')
    for (const {name, reportsAllowance} of agents) {
      if (flags && !reportsAllowance) this.warnOnce(`${name} reports no allowance, so ${flags} cannot hold for it.`)
    }
  }

  startIteration(): number {
    this.iterations += 1
    return this.iterations
  }

  spend(usage: Usage | null, wasCutOff: boolean): void {
    this.usage = addUsage(this.usage, usage ?? noUsage)
    if (wasCutOff) this.cutOffAttempts += 1
    const {maxCostUsd, maxTokens} = this.limits
    if (wasCutOff && (maxCostUsd || maxTokens))
      this.warnOfGap('An attempt was cut off before it told all that it spent')
    if (maxCostUsd && usage && totalTokens(usage) > 0 && !usage.costUsd)
      this.warnOfGap('The agent reported tokens but no cost, as it does for a model whose price it does not know')
  }

  private warnOfGap(gap: string): void {
    this.warnOnce(`${gap}, so the run may spend more than its cap. --max-time and --max-iterations always hold.`)
  }

  private warnOnce(text: string): void {
    if (this.warned.has(text)) return
    this.warned.add(text)
    this.warn(text)
  }

  /** Progress is a changed file or a signal. */
  noteAttempt(madeProgress: boolean): void {
    this.idleAttempts = madeProgress ? 0 : this.idleAttempts + 1
  }

  noteTask(failed: boolean): void {
    this.failedTasks = failed ? this.failedTasks + 1 : 0
  }

  totals(): Pick<EventOf<'run-ended'>, 'durationMs' | 'usage' | 'cutOffAttempts'> {
    return {durationMs: Date.now() - this.start, usage: this.usage, cutOffAttempts: this.cutOffAttempts}
  }

  /** Why no further attempt may start, if that is so. */
  exhausted(): RunEnd | undefined {
    const {limits, usage} = this
    const cap = (
      reason: RunEnd['reason'],
      spent: number,
      limit: number | undefined,
      show: (limit: number) => string,
    ): RunEnd | undefined =>
      limit && spent >= limit
        ? {reason, message: `Reached the cap of ${show(limit)}.`, nextStep: 'Run the same command again to carry on.'}
        : undefined
    const breaker = (reason: RunEnd['reason'], seen: number, limit: number, what: string): RunEnd | undefined =>
      limit && seen >= limit
        ? {
            reason,
            message: `The circuit breaker ended the run: ${seen} ${what}.`,
            nextStep: `\`${cli} status\` gives the causes. Mend them before you run again.`,
          }
        : undefined
    return (
      cap('max-iterations', this.iterations, limits.maxIterations, (limit) => count(limit, 'iteration')) ??
      cap('max-time', Date.now() - this.start, limits.maxTime, (limit) => `${formatDuration(limit)} run time`) ??
      cap('until', Date.now(), this.deadline, (time) => `working until ${formatLocalTime(time)}`) ??
      cap('max-cost', usage.costUsd ?? 0, limits.maxCostUsd, (limit) => `${formatCost(limit)} cost`) ??
      cap('max-tokens', totalTokens(usage), limits.maxTokens, formatTokens) ??
      breaker('consecutive-failures', this.failedTasks, limits.consecutiveFailures, 'tasks in a row failed') ??
      breaker(
        'no-progress',
        this.idleAttempts,
        limits.noProgress,
        'attempts in a row made no progress, neither changing a file nor giving a signal',
      )
    )
  }
}
