import {type AgentEntry, formatEntry} from '../model/agent-entry'
import type {History, PastAttempt, PastVerdict} from '../model/history'
import type {Task} from '../model/plan'
import {addUsage, noUsage, totalTokens} from '../model/usage'

export interface Spending {
  durationMs: number
  tokens: number
  /** Null where no agent reported a cost. */
  costUsd: number | null
  costIsEstimate: boolean
}

export interface Figures extends Spending {
  landed: number
  landedFirstTry: number
  /** The tasks that were set aside as blocked or failed, even if they landed later. */
  parked: number
  undone: number
  redone: number
  attempts: number
  /** They are missing from `costUsd`. */
  attemptsWithoutCost: number
  /** All that was spent, divided by the tasks that landed. */
  perLanded: Spending | null
  /** The commonest first, each with its latest reason. */
  failures: {cause: string; count: number; lastReason: string}[]
}

interface Builder {
  agent: string | null
  model: string | null
}

/** What `stats` says. This is its JSON, so fields are only ever added. */
export interface Stats {
  since: string | null
  total: Figures
  byAgent: (Builder & Figures)[]
  /** Each landing, with what its own tries and reviews took. */
  tasks: (Builder & Spending & {id: string; landedAt: string; firstTry: boolean; undone: boolean; redone: boolean})[]
}

interface Verdict extends PastVerdict {
  undone: boolean
  redone: boolean
}

/** `tasks` are those of the plan and the archive, which count how often each was undone and redone. */
export function statsOf(
  history: Pick<History, 'attempts' | 'verdicts'>,
  tasks: readonly Task[],
  since?: number,
): Stats {
  const isRecent = ({at}: {at: number}): boolean => at >= (since ?? 0)
  const attempts = history.attempts.filter(isRecent)
  const verdicts = withRework(history.verdicts, tasks).filter(isRecent)

  const groups = new Map<string, {by: AgentEntry; attempts: PastAttempt[]; verdicts: Verdict[]}>()
  const groupOf = (by: AgentEntry): {attempts: PastAttempt[]; verdicts: Verdict[]} => {
    const group = groups.get(formatEntry(by)) ?? {by, attempts: [], verdicts: []}
    groups.set(formatEntry(by), group)
    return group
  }
  for (const attempt of attempts) groupOf(attempt.by).attempts.push(attempt)
  for (const verdict of verdicts) if (verdict.by) groupOf(verdict.by).verdicts.push(verdict)

  return {
    since: since === undefined ? null : new Date(since).toISOString(),
    total: figuresOf(attempts, verdicts),
    byAgent: [...groups.values()]
      .map((group) => ({...builderOf(group.by), ...figuresOf(group.attempts, group.verdicts)}))
      .sort((a, b) => b.landed - a.landed || b.attempts - a.attempts),
    tasks: verdicts
      .filter(({landed}) => landed)
      .map(({taskId: id, at, by, firstTry, undone, redone, durationMs, usage}) => ({
        id,
        landedAt: new Date(at).toISOString(),
        ...builderOf(by),
        firstTry,
        undone,
        redone,
        durationMs,
        tokens: totalTokens(usage),
        costUsd: usage.costUsd,
        costIsEstimate: usage.costIsEstimate ?? false,
      })),
  }
}

function builderOf({agent, model}: AgentEntry = {}): Builder {
  return {agent: agent ?? null, model: model ?? null}
}

/** A task that has landed twice and was undone once had its first landing undone. */
function withRework(verdicts: readonly PastVerdict[], tasks: readonly Task[]): Verdict[] {
  const byId = new Map(tasks.map((task) => [task.id, task]))
  const landings = new Map<string, number>()
  return verdicts.map((verdict) => {
    const task = verdict.landed && verdict.mode === 'build' ? byId.get(verdict.taskId) : undefined
    const earlier = landings.get(verdict.taskId) ?? 0
    if (task) landings.set(task.id, earlier + 1)
    return {...verdict, undone: earlier < (task?.timesUndone ?? 0), redone: earlier < (task?.timesRedone ?? 0)}
  })
}

function figuresOf(attempts: readonly PastAttempt[], verdicts: readonly Verdict[]): Figures {
  const landings = verdicts.filter(({landed}) => landed)
  const landed = landings.length
  const usage = attempts.reduce((sum, attempt) => addUsage(sum, attempt.usage), noUsage)
  const durationMs = attempts.reduce((sum, attempt) => sum + attempt.durationMs, 0)
  const spentOver = (tasks: number): Spending => ({
    durationMs: Math.round(durationMs / tasks),
    tokens: Math.round(totalTokens(usage) / tasks),
    costUsd: usage.costUsd === null ? null : Number((usage.costUsd / tasks).toFixed(6)),
    costIsEstimate: usage.costIsEstimate ?? false,
  })
  return {
    landed,
    landedFirstTry: landings.filter(({firstTry}) => firstTry).length,
    parked: new Set(verdicts.flatMap((verdict) => (verdict.landed ? [] : verdict.taskId))).size,
    undone: landings.filter(({undone}) => undone).length,
    redone: landings.filter(({redone}) => redone).length,
    attempts: attempts.length,
    attemptsWithoutCost: attempts.filter((attempt) => attempt.usage.costUsd === null).length,
    ...spentOver(1),
    perLanded: landed > 0 ? spentOver(landed) : null,
    failures: failuresOf(attempts),
  }
}

function failuresOf(attempts: readonly PastAttempt[]): Figures['failures'] {
  const causes = new Map<string, Figures['failures'][number]>()
  for (const {failure} of attempts) {
    if (!failure) continue
    const {cause, reason} = failure
    causes.set(cause, {cause, count: (causes.get(cause)?.count ?? 0) + 1, lastReason: reason})
  }
  return [...causes.values()].sort((a, b) => b.count - a.count)
}
