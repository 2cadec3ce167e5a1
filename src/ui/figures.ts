import {type AgentAllowance, describeAllowance} from '../model/allowance'
import {formatDuration, formatLocalTime} from '../model/duration'
import type {Estimate} from '../model/estimate'
import type {Role} from '../model/events'
import type {Parallelism} from '../model/parallelism'
import type {Counts} from '../model/plan'
import {count, oneLine} from '../model/text'
import {formatCost, formatTokens} from '../model/usage'
import {type Span, toned} from './print'

export function progressBar(done: number, total: number, width: number): Span[] {
  const filled = total === 0 ? 0 : Math.floor((done / total) * width)
  return [toned('good', '█'.repeat(filled)), toned('faint', '░'.repeat(width - filled))]
}

export function dotted(...parts: (string | false | 0 | null | undefined)[]): string {
  return parts.filter(Boolean).join(' · ')
}

export function spending(durationMs: number, tokens: number, costUsd: number | null, isEstimate = false): string {
  return dotted(
    formatDuration(durationMs),
    tokens && formatTokens(tokens),
    costUsd !== null && formatCost(costUsd, isEstimate),
  )
}

export function allowanceLines(allowances: readonly AgentAllowance[]): Span[] {
  return allowances.map((allowance) => toned(allowance.overage ? 'caution' : 'faint', describeAllowance(allowance)))
}

export function tally({total, completed, blocked, failed, skipped}: Counts): string {
  return dotted(
    completed === 0 ? `${count(total, 'task')} in the plan` : `${completed} of ${count(total, 'task')} done`,
    blocked && `${blocked} blocked`,
    failed && `${failed} failed`,
    skipped && `${skipped} skipped`,
  )
}

const shownLinks = 6

/** A single task has nothing to say of it. */
export function parallelismLines({workers, longestChain}: Parallelism = {workers: 0, longestChain: []}): string[] {
  const {length} = longestChain
  if (workers <= 1 && length <= 1) return []
  const use = `The plan could use ${count(workers, 'worker')}${workers > 1 ? ' (--parallel)' : ''}.`
  if (length === 1) return [`${use} No task waits for another.`]
  const ids = length > shownLinks ? longestChain.toSpliced(shownLinks - 2, length - shownLinks + 1, '…') : longestChain
  return [`${use} Its longest chain has ${length} tasks: ${ids.map(oneLine).join(' → ')}`]
}

export function estimateLines(estimate: Estimate | undefined): string[] {
  if (!estimate) return []
  const {basedOn, perTaskMs, durationMs, workers, withWorkersMs} = estimate
  const roughly = (ms: number): string =>
    ms < 60_000 ? formatDuration(ms) : formatDuration(Math.round(ms / 60_000) * 60_000).replace(/ 0[ms]$/, '')
  const sooner = workers > 1 ? `, or ${roughly(withWorkersMs)} with ${workers} workers` : ''
  const basis = basedOn === 1 ? 'The last task here took' : `The last ${basedOn} tasks here took on average`
  return [`Building it will take roughly ${roughly(durationMs)}${sooner}. ${basis} ${formatDuration(perTaskMs)}.`]
}

export function countdown(agent: string, until: string): string {
  const time = Date.parse(until)
  return `Waiting for ${agent} until ${formatLocalTime(time)} (${formatDuration(time - Date.now())} left)`
}

export function struggleLines(signs: readonly string[]): Span[] {
  return signs.length > 0 ? [toned('caution', `Struggling: ${signs.join(', ')}`)] : []
}

export function outcomeWords(outcome: string | null, role?: Role | null): string {
  if (outcome === null) return role ?? 'not ended'
  if (role === 'review')
    return `review: ${{verified: 'approved', blocked: 'objected', question: 'objected'}[outcome] ?? outcomeWords(outcome)}`
  if (role === 'probe') return outcome === 'verified' ? 'probe: answered' : `probe: ${outcomeWords(outcome)}`
  if (role === 'replan')
    return `replan: ${{verified: 'replaced', blocked: 'left failed', question: 'left failed'}[outcome] ?? outcomeWords(outcome)}`
  if (role === 'audit') return `audit: ${outcomeWords(outcome)}`
  return (
    {
      verified: 'done',
      gate: 'gate failed',
      hook: 'hook failed',
      review: 'not approved',
      protected: 'protected file changed',
    }[outcome] ?? outcome.replace('-', ' ')
  )
}

/** The most used first. */
export function toolTally(tools: Record<string, number>): string {
  return Object.entries(tools)
    .sort(([, a], [, b]) => b - a)
    .map(([name, uses]) => `${oneLine(name)} ${uses}`)
    .join(', ')
}

export function flagLines(flags: readonly string[]): Span[] {
  return flags.map((flag) => toned('caution', `    ⚑ ${flag}`))
}
