import {createHash} from 'node:crypto'
import type {Briefing, Job} from '../../attempt/attempt'
import type {Claim} from '../../attempt/judge'
import type {RunContext} from '../../attempt/run-context'
import type {Gates} from '../../checks/gates/gates'
import {recheckProtected} from '../../checks/protected-files'
import {type FlaggedInspection, flagTrailers, inspectWork} from '../../checks/tamper-flags'
import type {Config} from '../../model/config'
import {info} from '../../model/events'
import type {Promises} from '../../model/markers'
import {type Outcome, ranItsCourse, rejected} from '../../model/outcome'
import {cut, oneLine} from '../../model/text'
import {type Project, pathOf} from '../../project/locate'
import {readText} from '../../system/files'
import {commitMessage, type Trailers} from '../../templates/commit-message'
import {loopPrompt, type ParkedWork} from '../../templates/prompts'
import type {UserTemplate} from '../../templates/user-template'
import type {Inspection, Tree, Workspace} from '../../workspace/workspace'

export interface PromptOptions {
  request: string
  promises: Promises
  minIterations: number
  template?: UserTemplate
}

/** The same prompt has the same id, so a later run finds its parked work. */
export function nameOfRequest(request: string): {id: string; title: string} {
  const id = `loop-${createHash('sha256').update(request).digest('hex').slice(0, 6)}`
  return {id, title: cut(oneLine(request.trim().split('\n')[0] ?? '').replace(/^#+ /, ''), 100)}
}

export function iterationMessage(config: Config, request: string, trailers: Trailers, summary = ''): string {
  return commitMessage(config.commit.message, {...nameOfRequest(request), spec: 'loop', summary}, trailers)
}

export function iterationPrompt(
  project: Project,
  config: Config,
  options: PromptOptions,
  briefing: Briefing,
  parked?: ParkedWork,
): string {
  // That the request is not met yet is how a loop goes, and no failure to report.
  const failure = briefing.failure?.kind === 'unfinished' ? undefined : briefing.failure
  const guardrails = readText(pathOf(project, 'guardrails')) ?? ''
  const {maxIterations} = config.limits
  return loopPrompt({
    ...options,
    ...briefing,
    failure,
    guardrails,
    parked,
    maxIterations,
    gates: config.qualityGates ?? [],
  })
}

/** One prompt as a job with no last try. Every iteration that changed something is a commit. */
export class PromptJob implements Job {
  readonly id: string
  readonly title: string
  readonly dir: string
  readonly promises: Promises
  readonly triesSpent = 0
  readonly maxTries = 0
  readonly files = new Set<string>()
  lastCommit?: string
  private iterations = 1
  /** What the agent said in this iteration, if it said done. */
  private summary = ''
  private inspection?: FlaggedInspection

  constructor(
    private readonly run: RunContext,
    private readonly workspace: Workspace,
    private readonly gates: Gates,
    private readonly options: PromptOptions,
    public transaction: Tree,
  ) {
    ;({id: this.id, title: this.title} = nameOfRequest(options.request))
    this.dir = workspace.dir
    this.promises = options.promises
  }

  get env(): NodeJS.ProcessEnv | undefined {
    return this.transaction.env
  }

  prompt(briefing: Briefing): string {
    return iterationPrompt(this.run.project, this.run.config, this.options, briefing, this.transaction.parked)
  }

  async tidy(): Promise<Inspection> {
    this.inspection = await inspectWork(this.run, this.transaction, this.gates.commands)
    return this.inspection
  }

  async verify({message}: Claim, env: NodeJS.ProcessEnv): Promise<Outcome> {
    this.summary = this.run.redact(message)
    const {minIterations} = this.options
    if (this.iterations < minIterations) {
      return rejected('unfinished', `Done, it says, but ${minIterations} iterations are the least.`)
    }
    const {outcome} = await this.gates.check({dir: this.dir, env, taskId: this.id})
    const protection = await recheckProtected(this.run, this.transaction)
    return protection.kind === 'verified' ? outcome : protection
  }

  async conclude(outcome: Outcome): Promise<Outcome> {
    if (!ranItsCourse(outcome)) return outcome
    const refusal = await this.commit(outcome.kind === 'verified')
    this.iterations += 1
    this.summary = ''
    if (refusal && (outcome.kind === 'verified' || outcome.kind === 'rejected')) return refusal
    const isUnfinished = outcome.kind === 'rejected' && outcome.cause.kind === 'no-signal'
    return isUnfinished ? rejected('unfinished', 'Not done yet.') : outcome
  }

  /** Returns why there is no commit, where there should have been one. */
  private async commit(isLast: boolean): Promise<Outcome | undefined> {
    const {run, options, inspection} = this
    if (inspection?.cause) return {kind: 'rejected', cause: inspection.cause}
    if (!inspection?.hasWork) return undefined
    const outcome = await this.transaction.land({
      message: (trailers) =>
        run.redact(
          iterationMessage(
            run.config,
            options.request,
            {
              'Ralph-Iteration': String(this.iterations),
              ...flagTrailers(inspection.flags),
              ...trailers,
            },
            this.summary,
          ),
        ),
      record: () => {},
      unrecord: () => {},
      recheck: async () =>
        isLast ? (await this.gates.check({dir: this.dir, env: run.env, taskId: this.id})).outcome : {kind: 'verified'},
    })
    if (outcome.kind !== 'verified') return outcome
    const {landed} = this.transaction
    if (landed) run.emit(info(`Committed iteration ${this.iterations} as ${landed.commit.slice(0, 7)}.`))
    const {flags} = inspection
    if (flags.length > 0)
      run.emit({type: 'task-flagged', taskId: this.id, title: this.title, commit: landed?.commit, flags})
    this.lastCommit = landed?.commit
    for (const file of landed?.files ?? []) this.files.add(file)
    this.transaction = await this.workspace.begin(this.id)
    return undefined
  }
}
