import type {AgentMode, Notice} from '../model/events'
import type {ExecContext} from '../sandbox/exec-context'
import {introduceSandbox} from '../sandbox/open'
import {AgentChoices, type AgentOptions} from './agent-choices'
import {AgentPool} from './agent-pool'
import type {Budget} from './budget'

/** All the agents of one run: a pool for each mode that it works in. */
export class AgentPools {
  private readonly pools = new Map<AgentMode, AgentPool>()

  constructor(
    private readonly run: ExecContext,
    private readonly budget: Budget,
    private readonly options: AgentOptions,
  ) {}

  /** The first call for a mode refuses agents that could not work. */
  for(mode: AgentMode): AgentPool {
    const {run, budget} = this
    // What followed `--` was written for the agent that builds.
    const options =
      mode === 'review' && run.config.agents.review.agent ? {...this.options, extraArgs: []} : this.options
    const pool = this.pools.get(mode) ?? new AgentPool(run, budget, mode, new AgentChoices(run, mode, options))
    this.pools.set(mode, pool)
    return pool
  }

  mainAgent(): string {
    return this.pools.get(this.run.mode)?.choices.runners[0]?.agent.id ?? ''
  }

  /** Says what the user should know before the first attempt, each thing once. */
  async introduce(): Promise<void> {
    const all = [...this.pools.values()].map(({choices}) => choices)
    await introduceSandbox(
      this.run,
      all.flatMap(({runners}) => runners.map(({agent}) => agent)),
    )
    const notices: Notice[] = []
    for (const choices of all) notices.push(...(await choices.notices()))
    for (const notice of new Map(notices.map((each) => [each.text, each])).values()) this.run.emit(notice)
  }
}
