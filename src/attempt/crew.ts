import type {AgentMode, Notice} from '../model/events'
import {type AgentOptions, Lineup} from './lineup'
import {Roster} from './roster'
import type {RunContext} from './run-context'
import {introduceSandbox} from './sandbox/open'

/** Who runs the attempts of a run, or of a part of it that has another mode. */
export type Hire = (run: RunContext) => Roster

/** All the agents of one run: a lineup for each mode that it works in. */
export class Crew {
  private readonly lineups = new Map<AgentMode, Lineup>()

  constructor(private readonly options: AgentOptions) {}

  readonly hire: Hire = (run) => {
    const lineup = this.lineups.get(run.mode) ?? new Lineup(run, run.mode, this.optionsFor(run))
    this.lineups.set(run.mode, lineup)
    return new Roster(run, lineup)
  }

  mainAgent(mode: AgentMode): string {
    return this.lineups.get(mode)?.runners[0]?.agent.id ?? ''
  }

  /** Says what the user should know before the first attempt, each thing once. */
  async introduce(run: RunContext): Promise<void> {
    const lineups = [...this.lineups.values()]
    const runners = lineups.flatMap((lineup) => lineup.runners)
    await introduceSandbox(run, runners)
    const notices: Notice[] = []
    for (const lineup of lineups) notices.push(...(await lineup.notices()))
    for (const notice of new Map(notices.map((each) => [each.text, each])).values()) run.emit(notice)
  }

  /** What followed `--` was written for the agent that builds. */
  private optionsFor({mode, config}: RunContext): AgentOptions {
    return mode === 'review' && config.agents.review.agent ? {...this.options, extraArgs: []} : this.options
  }
}
