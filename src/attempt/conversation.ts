import type {CountedUsage} from '../agents/agent'
import type {Allowance} from '../model/allowance'
import {info} from '../model/events'
import {type Objection, ranItsCourse} from '../model/outcome'
import {redactDeep} from '../model/text'
import {addUsage, noUsage, type Usage} from '../model/usage'
import type {Runner} from './agent-choices'
import {type AgentRun, type Assignment, runAgent, wasCutOff} from './agent-process'
import {type Claim, judge, withDenials} from './judge'
import type {RunContext} from './run-context'

/** A conversation that an agent's program has kept, and that only the same runner can carry on, in the same folder. */
export interface Session {
  id: string
  counted: CountedUsage
  runner: Runner
  /** The tools that it has called. */
  tools: Record<string, number>
  wasAskedForVerdict?: boolean
}

export interface Reply {
  said: Claim | Objection
  agentRun: AgentRun
  /** Whether the model has answered or called a tool. An error in the form of a message is neither. */
  hasActed: boolean
}

/** The agent processes of one attempt, and what they add up to. There are several only around a resume. */
export class Conversation {
  readonly tools = new Map<string, number>()
  readonly finals: string[] = []
  usage: Usage | null = null
  /** As the latest process that named one has it. */
  sessionId?: string
  private processes = 0

  /** `session` is the one that knows the tree as it is, if any does. */
  constructor(
    private readonly run: RunContext,
    private readonly assignment: Omit<Assignment, 'prompt'>,
    public session?: Session,
  ) {}

  get canResume(): boolean {
    const {runner} = this.assignment
    return this.session?.runner === runner && Boolean(runner.agent.sessions?.canResume)
  }

  start(prompt: string): Promise<Reply> {
    return this.send(prompt)
  }

  /** Undefined if the session could not be carried on. What that costs is counted, and nobody is blamed for it. */
  async resume(prompt: string, why: string): Promise<Reply | undefined> {
    const {name} = this.assignment.runner.agent
    this.run.emit(info(`Resuming the session of ${name} ${why}.`))
    const reply = await this.send(prompt, this.session)
    const {kind} = reply.said
    if (reply.hasActed || kind === 'limited' || kind === 'interrupted') return reply
    this.run.emit(info(`The session of ${name} could not be resumed.`))
    return undefined
  }

  /** The session that a later attempt should carry on, once this one has ended so. */
  interruptedBy(said: Claim | Objection): Session | undefined {
    return ranItsCourse(said) ? undefined : this.session
  }

  private async send(text: string, resume?: Session): Promise<Reply> {
    const {run, assignment} = this
    const {runner, promises} = assignment
    this.processes += 1
    const part = this.processes > 1 ? this.processes : undefined
    const onAllowance = (allowance: Allowance): void => run.agents.allowances.note(runner.agent, allowance)
    const own = await runAgent(run, {...assignment, prompt: run.redact(text), resume, part, onAllowance})
    this.count(own)

    const {reading, session} = own
    const hasActed = reading.final !== undefined || Object.keys(reading.tools).length > 0
    // A claim rests on all the tools of its session.
    const tools = {...resume?.tools, ...reading.tools}
    if (hasActed) this.session = session && {...resume, ...session, runner, tools}
    const agentRun = {...own, reading: {...reading, tools}}
    const judged = judge(agentRun, runner, run.config.limits, {promises, hasWorked: run.agents.hasWorked(runner)})
    const said = redactDeep(judged.kind === 'claim' ? judged : withDenials(judged, agentRun, runner), run.redact)
    return {said, agentRun, hasActed}
  }

  private count(agentRun: AgentRun): void {
    const {run} = this
    const {tools, usage, final, active} = agentRun.reading
    run.budget.spend(usage, wasCutOff(agentRun))
    if (active || final) run.agents.noteWorked(this.assignment.runner)
    if (final) run.agents.allowances.expectFigure(this.assignment.runner)
    if (usage) this.usage = addUsage(this.usage ?? noUsage, usage)
    if (final) this.finals.push(run.redact(final))
    for (const [name, calls] of Object.entries(tools)) this.tools.set(name, (this.tools.get(name) ?? 0) + calls)
    this.sessionId = agentRun.session?.id ?? this.sessionId
  }
}
