import {type Briefing, runAttempt, type Turn} from '../../attempt/attempt'
import type {Claim} from '../../attempt/judge'
import type {RunContext} from '../../attempt/run-context'
import type {TriedJob} from '../../attempt/tries'
import type {Submission} from '../../checks/check'
import {firstObjection} from '../../checks/checks'
import {showsNoWork} from '../../checks/completeness'
import type {Gates} from '../../checks/gates/gates'
import {protectedFilesAfterGates} from '../../checks/protected-files'
import {flagTrailers} from '../../checks/tamper-flags'
import type {Config} from '../../model/config'
import {info} from '../../model/events'
import type {Promises} from '../../model/markers'
import {type Objection, type Outcome, ranItsCourse, rejected} from '../../model/outcome'
import type {PlacedTask} from '../../model/plan'
import {cut, oneLine} from '../../model/text'
import {lastUsableText} from '../../project/documents'
import {digest, type Project} from '../../project/locate'
import {Git, limitsOf} from '../../system/git'
import {commitMessage, type Trailers} from '../../templates/commit-message'
import {loopPrompt, type ParkedWork} from '../../templates/prompts'
import type {UserTemplate} from '../../templates/user-template'
import type {Landed, Tree, Work} from '../../workspace/tree/tree'
import type {Workspace} from '../../workspace/workspace'
import {nestedRepositoriesStamp} from './nested-repositories'

export interface PromptOptions {
  request: string
  promises: Promises
  minIterations: number
  template?: UserTemplate
  noQuestions?: boolean
  review?: boolean
  push?: boolean
  pr?: boolean
}

/** The same prompt has the same id, so a later run finds its parked work. */
export function nameOfRequest(request: string): {id: string; title: string} {
  const id = `loop-${digest(request).slice(0, 6)}`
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
  const guardrails = lastUsableText(project, 'guardrails') ?? ''
  const {maxIterations} = config.limits
  const gates = config.qualityGates ?? []
  return loopPrompt({
    ...options,
    ...briefing,
    failure,
    guardrails,
    parked,
    maxIterations,
    gates,
    inWorktree: project.origin !== undefined,
  })
}

/** One prompt as a job with no last try. Every iteration that changed something is a commit, done or not. */
export class PromptJob implements TriedJob {
  readonly id: string
  readonly title: string
  readonly dir: string
  readonly promises: Promises
  readonly maxTries = 0
  readonly files = new Set<string>()
  lastCommit?: string
  readonly noQuestions?: boolean
  private readonly request: Submission['request']
  private earlierObjection?: string
  private iterations = 1
  /** Whether any iteration has changed something, or has at least looked before it said done. */
  private hasWorked = false

  constructor(
    private readonly run: RunContext,
    private readonly workspace: Workspace,
    private readonly gates: Gates,
    private readonly options: PromptOptions,
    public tree: Tree,
  ) {
    ;({id: this.id, title: this.title} = nameOfRequest(options.request))
    this.dir = tree.dir
    this.promises = options.promises
    this.noQuestions = options.noQuestions
    const task: PlacedTask['task'] = {id: this.id, title: this.title, description: options.request, status: 'pending'}
    this.request = {placed: {spec: {id: 'loop', status: 'pending', tasks: [task]}, task}, since: tree.checkpoint?.base}
  }

  get env(): NodeJS.ProcessEnv {
    return this.tree.env
  }

  prompt(briefing: Briefing): string {
    return iterationPrompt(this.workspace.project, this.run.config, this.options, briefing, this.tree.parked)
  }

  async tryOnce(turn: Turn): Promise<Outcome> {
    const {run, tree} = this
    const git = new Git(this.dir, run.env, limitsOf(run))
    const nestedBefore = await nestedRepositoriesStamp(git)
    const {said, env, end} = await runAttempt(run, this, turn)
    const changedNested = nestedBefore !== (await nestedRepositoriesStamp(git))
    let work: Work | undefined
    let outcome: Outcome
    try {
      work = await tree.inspect()
      this.hasWorked ||= changedNested || !work.isEmpty || (said.kind === 'claim' ? said.usedTools : false)
      outcome = await this.checkAndCommit(said, this.submission(work, env))
    } catch (error) {
      if (!tree.objectionTo) throw error
      outcome = await tree.objectionTo(error)
    } finally {
      tree.endTry()
    }
    if (ranItsCourse(outcome)) this.iterations += 1
    if (outcome.kind === 'rejected' && outcome.cause.kind === 'review')
      this.earlierObjection = outcome.cause.detail ?? outcome.cause.summary
    return end(outcome, changedNested || (work?.changed ?? true))
  }

  private submission(work: Work, env: NodeJS.ProcessEnv): Submission {
    const {run, tree, gates, request, earlierObjection} = this
    const reviewer = this.options.review ? run.agents.for('review') : undefined
    const {project} = this.workspace
    return {run, project, tree, work, env, gates, request, reviewer, earlierObjection, findings: {flags: []}}
  }

  private async checkAndCommit(said: Claim | Objection, submission: Submission): Promise<Outcome> {
    const {tree, findings} = submission
    const unfit = await firstObjection(submission)
    if (unfit) return said.kind === 'claim' || said.kind === 'rejected' ? unfit : said
    const outcome = await this.outcomeOf(said, submission)
    const {watch} = this.workspace
    const base = tree.checkpoint?.base
    // A loop's gates need not be the project's, so they vouch for a commit only where this run is to push it.
    const isPushable = outcome.kind === 'verified' && Boolean(this.options.push || this.options.pr)
    if (!ranItsCourse(outcome)) return outcome
    if (submission.work.isEmpty) {
      if (!isPushable) return outcome
      // The gates may have rewritten files, and then it is not the last commit that passed.
      const work = await tree.inspect()
      if (!work.isEmpty) return this.checkAndCommit(said, {...submission, work})
      if (base) watch?.pass(base, [])
      return outcome
    }
    const summary = said.kind === 'claim' ? said.message : ''
    const result = await tree.land({
      message: (trailers) => this.message({...flagTrailers(findings.flags), ...trailers}, summary),
    })
    if (result.kind === 'changed') return this.checkAndCommit(said, {...submission, work: await tree.inspect()})
    if (result.kind === 'interrupted') return result
    if (result.kind !== 'landed') return outcome.kind === 'verified' || outcome.kind === 'rejected' ? result : outcome
    if (base && result.commit) await watch?.noteLanding(base, result.commit, isPushable ? [] : undefined)
    await this.noteLanded(result, findings.flags)
    return outcome
  }

  private async outcomeOf(said: Claim | Objection, submission: Submission): Promise<Outcome> {
    const {minIterations} = this.options
    if (said.kind !== 'claim')
      return said.kind === 'rejected' && said.cause.kind === 'no-signal'
        ? rejected('unfinished', 'Not done yet.')
        : said
    if (!this.hasWorked && this.gates.commands.length === 0) return showsNoWork
    if (this.iterations < minIterations)
      return rejected('unfinished', `Done, it says, but ${minIterations} iterations are the least.`)
    const objection = await firstObjection({...submission, claim: said})
    // This iteration is committed even if the gates are red, but not with a protected file that they rewrote.
    return (await protectedFilesAfterGates.examine(submission)) ?? objection ?? {kind: 'verified'}
  }

  private message(trailers: Trailers, summary: string): string {
    const all = {'Ralph-Iteration': String(this.iterations), ...trailers}
    return this.run.redact(iterationMessage(this.run.config, this.options.request, all, summary))
  }

  private async noteLanded({commit, files}: Landed, flags: string[]): Promise<void> {
    const {emit} = this.run
    if (commit) emit(info(`Committed iteration ${this.iterations} as ${commit.slice(0, 7)}.`))
    if (flags.length > 0) emit({type: 'task-flagged', taskId: this.id, title: this.title, commit, flags})
    this.lastCommit = commit
    for (const file of files) this.files.add(file)
    this.tree = await this.workspace.treeFor(this.id)
  }
}
