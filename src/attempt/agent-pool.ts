import {setTimeout as sleep} from 'node:timers/promises'
import {type AgentEntry, formatEntry} from '../model/agent-entry'
import {formatLocalTime} from '../model/duration'
import {type AgentMode, info, type Notice} from '../model/events'
import {retryTime} from '../model/limit-wait'
import type {Outage, Step} from '../model/outcome'
import type {RunEnd} from '../model/run-end'
import type {ExecContext} from '../sandbox/exec-context'
import {introduceSandbox} from '../sandbox/open'
import {type Absence, bySoonest, whyNotWait} from './absence'
import {AgentChoices, type AgentOptions, type Runner} from './agent-choices'
import {Allowances} from './allowances'
import type {Budget} from './budget'

/** Which of a mode's agents can work now, and the wait when none can. */
export class AgentPool {
  private readonly absences = new Map<Runner, Absence>()

  constructor(
    private readonly run: ExecContext,
    private readonly budget: Budget,
    private readonly allowances: Allowances,
    readonly mode: AgentMode,
    readonly choices: AgentChoices,
  ) {
    budget.requireMeters(choices.runners.map(({agent}) => agent))
  }

  /** Refuses, before anything starts, a task whose own agent could not work in this run. */
  admit(entry: AgentEntry, where: string): void {
    const runner = this.choices.own(entry, where)
    if (runner) this.budget.requireMeters([runner.agent])
  }

  /** The agent for the next attempt, or why there will be none. `whyHalt` is asked all through a wait. */
  async next(entry: AgentEntry, isLastTry: boolean, whyHalt: () => RunEnd | undefined): Promise<Runner | RunEnd> {
    for (;;) {
      const candidates = this.choices.candidates(entry, isLastTry)
      const absent = candidates.flatMap((runner) => {
        const absence = this.absenceOf(runner)
        return absence && absence.until > Date.now() ? {runner, absence} : []
      })
      const runner = candidates.find((candidate) => !absent.some((away) => away.runner === candidate))
      const [soonest] = absent.toSorted((a, b) => bySoonest(a.absence, b.absence))
      if (runner) {
        for (const away of absent) this.announce(away.runner, away.absence, runner)
        this.choices.took(runner)
        return this.choices.ready(runner)
      }
      if (!soonest) throw new Error('There is always an agent to choose')
      for (const away of absent) if (away !== soonest) this.announce(away.runner, away.absence)
      const end =
        whyNotWait(soonest.absence, this.run.config.limits, this.budget.deadline) ??
        (await this.wait(soonest.runner, soonest.absence, whyHalt))
      if (end) return end
    }
  }

  /** Notes how an attempt went for the agent itself. */
  record(runner: Runner, step: Step): void {
    if (step.kind === 'change-agent') this.setAbsence(runner, step.setback)
    else if (step.kind !== 'back-off') this.setAbsence(runner, undefined)
    // One error takes no agent out, but it does keep out one that has not worked since it was out.
    else if (this.absences.has(runner)) this.setAbsence(runner, {kind: 'limited', reason: step.reason})
  }

  /** A short wait for one job alone, with no alert and no fallback. An agent that is out is waited for by `next`. */
  async backOff(
    runner: Runner,
    reason: string,
    errorsInARow: number,
    whyHalt: () => RunEnd | undefined,
  ): Promise<RunEnd | undefined> {
    if (this.absences.has(runner)) return undefined
    const since = Date.now()
    const until = retryTime(undefined, errorsInARow, since, Math.random())
    const setback = {kind: 'limited', reason} as const
    return whyHalt() ?? this.wait(runner, {setback, until, since, strikes: errorsInARow, told: 'waiting'}, whyHalt)
  }

  /** What its allowance says may have been heard by another model, mode or run. */
  private absenceOf(runner: Runner): Absence | undefined {
    const hold = this.allowances.holdOn(runner)
    const known = this.absences.get(runner)
    if (!hold) return known
    const now = Date.now()
    const until = retryTime({at: hold.until, exact: true}, 1, now, 0)
    if (known && known.until >= until) return known
    const absence = {setback: hold, until, since: now, strikes: 0}
    this.absences.set(runner, absence)
    return absence
  }

  private setAbsence(runner: Runner, setback: Outage | undefined): void {
    const now = Date.now()
    const earlier = this.absences.get(runner)
    // An attempt that began before another worker met the limit brings no news of it.
    if (earlier && earlier.until > now) return
    if (!setback) {
      this.absences.delete(runner)
      return
    }
    const strikes = (earlier?.strikes ?? 0) + 1
    const isLimit = setback.kind === 'limited'
    const until = isLimit ? retryTime(setback.reset, strikes, now, Math.random()) : Number.POSITIVE_INFINITY
    // A limit that drags on is one piece of news, unless it now has a distant end.
    const dragsOn = isLimit && !(setback.reset && until - now > 30 * 60_000)
    this.absences.set(runner, {
      setback,
      until,
      strikes,
      since: earlier?.since ?? now,
      told: dragsOn ? earlier?.told : undefined,
    })
  }

  private async wait(runner: Runner, absence: Absence, whyHalt: () => RunEnd | undefined): Promise<RunEnd | undefined> {
    const {until, setback, told} = absence
    this.run.emit({
      type: 'waiting',
      agent: nameOf(runner),
      reason: setback.reason,
      until: new Date(until).toISOString(),
      again: told === 'waiting',
    })
    absence.told = 'waiting'
    // By the wall clock and in short steps, since the limit runs out while the machine sleeps too.
    while (Date.now() < until && !whyHalt()) await sleep(Math.min(500, until - Date.now()))
    return whyHalt()
  }

  private announce(runner: Runner, absence: Absence, standIn?: Runner): void {
    if (absence.told) return
    absence.told = 'out'
    const {setback, until} = absence
    this.run.emit({
      type: 'agent-out',
      agent: nameOf(runner),
      reason: setback.reason,
      successor: standIn && nameOf(standIn),
      until: Number.isFinite(until) ? new Date(until).toISOString() : undefined,
      nextStep: setback.kind === 'unavailable' ? setback.nextStep : undefined,
    })
  }
}

export function nameOf({agent, model}: Runner): string {
  return formatEntry({agent: agent.id, model})
}

/** Other arguments may be what keeps the same program from starting. */
function launchKey({agent, extraArgs}: Runner): string {
  return JSON.stringify([agent.id, extraArgs])
}

/** All the agents of one run: a pool for each mode that it works in. */
export class AgentPools {
  private readonly pools = new Map<AgentMode, AgentPool>()
  private readonly worked = new Set<string>()
  readonly allowances: Allowances

  constructor(
    private readonly run: ExecContext,
    private readonly budget: Budget,
    private readonly options: AgentOptions,
  ) {
    this.allowances = new Allowances(run)
  }

  /** The first call for a mode refuses agents that could not work. */
  for(mode: AgentMode): AgentPool {
    const {run, budget, allowances} = this
    // What followed `--` was written for the agent that builds.
    const options =
      mode === 'review' && run.config.agents.review.agent ? {...this.options, extraArgs: []} : this.options
    // Those who plan or review have nothing to keep working at.
    const goal = options.goal && mode === run.mode
    const pool =
      this.pools.get(mode) ??
      new AgentPool(run, budget, allowances, mode, new AgentChoices(run, mode, {...options, goal}))
    this.pools.set(mode, pool)
    return pool
  }

  noteWorked(runner: Runner): void {
    this.worked.add(launchKey(runner))
  }

  /** Whether its program has got as far as the model in this run, in any mode. */
  hasWorked(runner: Runner): boolean {
    return this.worked.has(launchKey(runner))
  }

  mainAgent(): string {
    return this.pools.get(this.run.mode)?.choices.runners[0]?.agent.id ?? ''
  }

  /** Says what the user should know before the first attempt, each thing once. */
  async introduce(): Promise<void> {
    const all = [...this.pools.values()].map(({choices}) => choices)
    const agents = all.flatMap(({runners}) => runners.map(({agent}) => agent))
    await introduceSandbox(this.run, agents)
    this.allowances.introduce(agents)
    const {deadline} = this.budget
    const notices: Notice[] = []
    if (Number.isFinite(deadline)) notices.push(info(`No attempt starts after ${formatLocalTime(deadline)}.`))
    for (const choices of all) notices.push(...(await choices.notices()))
    for (const notice of new Map(notices.map((each) => [each.text, each])).values()) this.run.emit(notice)
  }
}
