import {isDeepStrictEqual} from 'node:util'
import * as z from 'zod'
import type {Agent} from '../agents/agent'
import {
  type AgentAllowance,
  type Allowance,
  agentAllowanceSchema,
  asOf,
  formatShare,
  nameOfWindow,
  saysAnything,
  weeklyWindows,
  withReport,
} from '../model/allowance'
import {formatLocalTime} from '../model/duration'
import {urgentWarning, warning} from '../model/events'
import {cli} from '../model/text'
import {stateFile} from '../project/state-file'
import type {ExecContext} from '../sandbox/exec-context'
import type {Runner} from './agent-choices'

/** Why an agent that could work is given no attempt. An `overage` is waited out like a limit, and a `quota` is not. */
export interface Hold {
  kind: 'quota' | 'overage'
  reason: string
  /** Infinite where the agent has not said when it resets. */
  until: number
}

/** A report comes only with an attempt, so without this each run would spend one to learn what the last one knew. */
const stored = stateFile('allowances.json', z.array(agentAllowanceSchema), [])

/** What the agents have said of their subscriptions. It holds for all their models, modes and workers. */
export class Allowances {
  private readonly known: Map<string, AgentAllowance>
  /** The ids of the agents that have reported in this run. */
  private readonly heard = new Set<string>()
  private readonly told = new Set<string>()

  constructor(private readonly run: ExecContext) {
    const earlier = stored.read(run.project).map((allowance) => asOf(allowance, Date.now(), false))
    this.known = new Map(earlier.filter(saysAnything).map((allowance) => [allowance.agent, allowance]))
  }

  /** Tells the listeners what earlier runs have heard. */
  introduce(agents: readonly Agent[]): void {
    for (const agent of new Map(agents.map((each) => [each.id, each])).values()) {
      const allowance = this.of(agent)
      if (allowance) this.run.emit({type: 'allowance', ...allowance})
    }
  }

  note(agent: Agent, report: Allowance): void {
    this.heard.add(agent.id)
    const before = this.known.get(agent.id)
    const allowance = {agent: agent.id, ...asOf(withReport(before, report), Date.now())}
    if (allowance.overage) this.tellOfOverage(agent, allowance.overage.resetsAt)
    if (isDeepStrictEqual(before, allowance)) return
    this.known.set(agent.id, allowance)
    this.run.emit({type: 'allowance', ...allowance})
    stored.write(this.run.project, [...this.known.values()])
  }

  /** Warns if an agent has worked and still has not given the figure that the cap needs. */
  expectFigure({agent, model}: Runner): void {
    const allowance = this.known.get(agent.id)
    if (!this.run.config.limits.maxQuota || !agent.reportsAllowance) return
    if ((allowance && weeklyWindows(allowance, model).length > 0) || !this.isNews(`silent ${agent.id}`)) return
    const silence = `${agent.name} has not said how much of a weekly allowance is used`
    this.run.emit(warning(`${silence}, so --max-quota cannot hold for it until it does.`))
  }

  holdOn({agent, model}: Runner): Hold | undefined {
    const {maxQuota = Number.POSITIVE_INFINITY, overage: allowsOverage} = this.run.config.limits
    const allowance = this.of(agent)
    if (!allowance) return undefined
    const [full] = weeklyWindows(allowance, model)
      .filter(({usedPercent}) => usedPercent >= maxQuota)
      .sort((a, b) => endOf(b) - endOf(a))
    if (full) {
      const used = `${agent.name} has used ${formatShare(full)} of its ${nameOfWindow(full)} allowance`
      return {kind: 'quota', reason: `${used}, and the cap is ${maxQuota}%.`, until: endOf(full)}
    }
    if (allowsOverage || !allowance.overage) return undefined
    const reason = `${agent.name} has reached its usage limit, and --no-overage rules out paid extra usage.`
    return {kind: 'overage', reason, until: endOf(allowance.overage)}
  }

  /** With a key that is billed in its place, the subscription is not in use. */
  private of({id, billedKey}: Agent): AgentAllowance | undefined {
    const allowance = this.known.get(id)
    const isUnused = billedKey && this.run.env[billedKey] && !this.heard.has(id)
    return allowance && !isUnused ? asOf(allowance, Date.now()) : undefined
  }

  private tellOfOverage({id, name}: Agent, resetsAt: string | null): void {
    if (!this.isNews(`overage ${id} ${resetsAt}`)) return
    const reset = resetsAt ? ` until ${formatLocalTime(Date.parse(resetsAt))}` : ''
    const news = `${name} has reached its usage limit, and is on paid extra usage${reset}.`
    this.run.emit(
      this.run.config.limits.overage
        ? urgentWarning(`${news} \`${cli} stop\` ends the run. With --no-overage, a run treats this as a limit.`)
        : warning(`${news} It gets no further attempt meanwhile.`),
    )
  }

  private isNews(what: string): boolean {
    if (this.told.has(what)) return false
    this.told.add(what)
    return true
  }
}

function endOf({resetsAt}: {resetsAt: string | null}): number {
  return resetsAt ? Date.parse(resetsAt) : Number.POSITIVE_INFINITY
}
