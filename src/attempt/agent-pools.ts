import type {AgentMode, Notice} from '../model/events'
import {introduceSandbox} from '../sandbox/open'
import {AgentChoices, type AgentOptions} from './agent-choices'
import {AgentPool} from './agent-pool'
import type {RunContext} from './run-context'

/** Who runs the attempts of a run, or of a part of it that has another mode. */
export type Hire = (run: RunContext) => AgentPool

/** All the agents of one run: a agentChoices for each mode that it works in. */
export class AgentPools {
  private readonly lineups = new Map<AgentMode, AgentChoices>()

  constructor(private readonly options: AgentOptions) {}

  readonly hire: Hire = (run) => {
    const agentChoices = this.lineups.get(run.mode) ?? new AgentChoices(run, run.mode, this.optionsFor(run))
    this.lineups.set(run.mode, agentChoices)
    return new AgentPool(run, agentChoices)
  }

  mainAgent(mode: AgentMode): string {
    return this.lineups.get(mode)?.runners[0]?.agent.id ?? ''
  }

  /** Says what the user should know before the first attempt, each thing once. */
  async introduce(run: RunContext): Promise<void> {
    const lineups = [...this.lineups.values()]
    const runners = lineups.flatMap((agentChoices) => agentChoices.runners)
    await introduceSandbox(run, runners)
    const notices: Notice[] = []
    for (const agentChoices of lineups) notices.push(...(await agentChoices.notices()))
    for (const notice of new Map(notices.map((each) => [each.text, each])).values()) run.emit(notice)
  }

  /** What followed `--` was written for the agent that builds. */
  private optionsFor({mode, config}: RunContext): AgentOptions {
    return mode === 'review' && config.agents.review.agent ? {...this.options, extraArgs: []} : this.options
  }
}
