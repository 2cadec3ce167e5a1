import {type Briefing, runAttempt, type Turn} from '../../attempt/attempt'
import type {Claim} from '../../attempt/judge'
import type {TriedJob} from '../../attempt/tries'
import type {Findings, Submission} from '../../checks/check'
import {checks, firstObjection, withObjection} from '../../checks/checks'
import {knownFailuresIn} from '../../checks/gates/gates'
import {flagTrailers} from '../../checks/tamper-flags'
import {accountOf} from '../../model/account'
import type {AgentEntry} from '../../model/agent-entry'
import {info} from '../../model/events'
import {type Cause, type Outcome, ranItsCourse} from '../../model/outcome'
import {type PlacedTask, titleOf} from '../../model/plan'
import {keepLearnings, unconfirmed} from '../../project/learnings'
import {requireTask} from '../../project/plan-editor'
import {recordLanding, takeBackLanding} from '../../project/task-record'
import type {Landed, Landing, Tree, Work} from '../../workspace/tree/tree'
import type {BuildTools} from './build-tools'
import {checkAndLand} from './check-and-land'
import {withMerge} from './sync'
import {taskCommitMessage} from './task-commit'
import {taskPrompt} from './task-prompt'

/** One task in its tree. */
export class TaskJob implements TriedJob {
  readonly id: string
  readonly title: string
  readonly entry: AgentEntry
  readonly triesSpent: number
  readonly dir: string
  readonly env: NodeJS.ProcessEnv
  readonly worker?: number
  readonly noQuestions?: boolean
  landed?: Landed & Findings & {account: string}
  /** This run's attempts at it, the current one included. */
  private pass = 1
  private improving = false
  private earlierObjection?: string

  constructor(
    private readonly tools: BuildTools,
    {task}: PlacedTask,
    readonly tree: Tree,
    readonly stop: AbortSignal,
  ) {
    const {id, retryCount = 0} = task
    this.id = id
    this.entry = task
    this.title = titleOf(task)
    this.dir = tree.dir
    this.env = tree.env
    this.worker = tree.worker
    this.noQuestions = tools.noQuestions
    // A task that someone set back to pending by hand still carries its old count.
    this.triesSpent = retryCount < tools.run.config.limits.attemptsPerTask ? retryCount : 0
  }

  /** One try: agent, inspect, checks, land. */
  async tryOnce(turn: Turn): Promise<Outcome> {
    const {tools, tree} = this
    const {said, env, learnings, end} = await runAttempt(tools.run, this, turn)
    let work: Work | undefined
    const finish = async (result: Outcome): Promise<Outcome> => {
      const outcome = (await tools.unchecked?.excuse(result, tree.checkpoint?.base)) ?? result
      this.remember(outcome, learnings)
      return end(outcome, work?.changed ?? true, work?.paths)
    }

    try {
      work = await tree.inspect()
      if (said.kind !== 'claim') return finish(withObjection(said, await firstObjection(this.submission(work, env))))
      const submission = this.submission(work, env, said)
      const result = await checkAndLand(tools, submission, checks, (found) =>
        withMerge(tools, tree, this.landing(said, found, learnings)),
      )
      if (result.kind !== 'landed') return finish(result)
      this.landed = {...result, ...submission.findings, account: accountOf(said.message, tools.run.redact)}
      return finish({kind: 'verified'})
    } catch (error) {
      if (!tree.objectionTo) throw error
      const objection = await tree.objectionTo(error)
      return finish(said.kind === 'claim' ? objection : withObjection(said, objection))
    } finally {
      tree.endTry()
    }
  }

  prompt(briefing: Briefing): string {
    const {run, project, gates, template, minIterations} = this.tools
    const {pass, improving, tree} = this
    return taskPrompt(project, this.placed, {
      ...briefing,
      gates: gates.commands,
      redGates: gates.duty,
      knownFailures: knownFailuresIn(gates.baselineAt(tree.checkpoint?.base)),
      objectToOurFiles: [...gates.objectToOurFiles],
      config: run.config,
      parked: tree.parked,
      worker: tree.worker,
      template,
      minIterations,
      pass,
      improving,
      noQuestions: this.noQuestions,
    })
  }

  /** Asked before the tree is inspected, since an inspection reports each fault only once. */
  async hasWork(): Promise<boolean> {
    const {checkpoint} = this.tree
    // Outside git nothing lists the changes, and asking is cheaper than a try.
    if (!checkpoint) return true
    // An agent that has broken the repository is for the inspection to report.
    return (await checkpoint.changedSince(checkpoint.base).catch(() => [])).length > 0
  }

  async startOver({summary}: Cause): Promise<string | undefined> {
    const branch = await this.tree.startOver?.(summary)
    const news = `${this.id} failed twice in the same way, so its last try starts afresh.`
    if (branch) this.tools.run.emit(info(`${news} The work so far is on ${branch}.`))
    return branch
  }

  onFailedTry(retryCount: number): void {
    this.tools.store.updateTask(this.id, {retryCount})
  }

  /** Looked up each time, since a request may have rewritten the plan. */
  get placed(): PlacedTask {
    return requireTask(this.tools.store.plan, this.id)
  }

  private submission(work: Work, env: NodeJS.ProcessEnv, claim?: Claim): Submission {
    const {run, project, gates, reviewer, minIterations} = this.tools
    const {tree, placed, stop, earlierObjection} = this
    const owesPasses = this.pass < minIterations
    return {
      run,
      project,
      tree,
      work,
      claim,
      placed,
      env,
      stop,
      gates,
      reviewer,
      earlierObjection,
      owesPasses,
      findings: {flags: []},
    }
  }

  private landing({summary, message}: Claim, {flags, proof}: Findings, learnings: readonly string[]): Landing {
    const {tools} = this
    const {config, redact} = tools.run
    return {
      message: (trailers) =>
        redact(taskCommitMessage(config.commit.message, this.placed, {...flagTrailers(flags), ...trailers}, message)),
      record: () => {
        keepLearnings(tools.project, learnings, tools.workspace.ourFiles.save)
        recordLanding(tools, this.placed, summary, {flags, proof})
      },
      takeBack: () => takeBackLanding(tools, this.id),
    }
  }

  /** Keeps what later tries, and later tasks, should know of this one. */
  private remember(outcome: Outcome, learnings: readonly string[]): void {
    if (!ranItsCourse(outcome)) return
    this.pass += 1
    this.improving = outcome.kind === 'provisional'
    const cause = outcome.kind === 'rejected' ? outcome.cause : undefined
    if (cause?.kind === 'review') this.earlierObjection = cause.detail ?? cause.summary
    const {project, workspace} = this.tools
    keepLearnings(project, cause ? learnings.map(unconfirmed) : learnings, workspace.ourFiles.save)
  }
}
