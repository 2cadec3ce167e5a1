import type {AgentPool} from '../../attempt/agent-pool'
import type {Briefing, Job} from '../../attempt/attempt'
import type {Claim} from '../../attempt/judge'
import type {RunContext} from '../../attempt/run-context'
import {reasonFor, type Verdict} from '../../attempt/tries'
import {type Baseline, type Gates, knownFailuresIn} from '../../checks/gates/gates'
import {recheckProtected} from '../../checks/protected-files'
import {review} from '../../checks/review/review'
import {flagTrailers, inspectWork} from '../../checks/tamper-flags'
import type {AgentEntry} from '../../model/agent-entry'
import {issueOfSpec} from '../../model/issue-spec'
import {evidenceOf, type Outcome, ranItsCourse, rejected} from '../../model/outcome'
import {isSettled, type PlacedTask, titleOf, typeOf} from '../../model/plan'
import {cannotPark} from '../../model/run-end'
import {cut} from '../../model/text'
import {keepLearnings} from '../../project/learnings'
import {requireTask} from '../../project/plan-editor'
import type {PlanStore} from '../../project/plan-store'
import {type Progress, progressEntry} from '../../project/progress'
import {hashOfSpec} from '../../project/specs'
import {commitMessage, type Trailers} from '../../templates/commit-message'
import type {UserTemplate} from '../../templates/user-template'
import type {Inspection, Landing, Tree} from '../../workspace/workspace'
import {taskPrompt} from './task-prompt'

export interface BuildTools {
  run: RunContext
  agentPool: AgentPool
  store: PlanStore
  progress: Progress
  gates: Gates
  template?: UserTemplate
  /** With `--review`. */
  reviewer?: AgentPool
  minIterations: number
}

function taskCommitMessage(template: string, {spec, task}: PlacedTask, trailers: Trailers = {}, summary = ''): string {
  const issue = issueOfSpec(spec.id)
  const isLast = spec.tasks.every((other) => other.id === task.id || isSettled(other))
  return commitMessage(
    template,
    {type: typeOf(task), title: titleOf(task), id: task.id, spec: spec.id, summary},
    {'Ralph-Task': task.id, ...trailers},
    isLast ? issue : undefined,
  )
}

/** For trying on a commit-msg hook: the next task's message, or a made-up one. */
export function sampleCommitMessage(template: string, next: PlacedTask | undefined): string {
  const madeUp: PlacedTask = {
    spec: {id: 'spec', status: 'pending', tasks: []},
    task: {id: 'spec-1', title: 'Add a feature', status: 'pending'},
  }
  return taskCommitMessage(template, next ?? madeUp)
}

/** One task as a job: its claim to be done holds once the gates have passed and the commit is made. */
export class TaskJob implements Job {
  readonly id: string
  readonly title: string
  readonly entry: AgentEntry
  readonly triesSpent: number
  readonly env?: NodeJS.ProcessEnv
  readonly worker?: number
  private hasWork = false
  private flags: string[] = []
  /** This run's attempts at it, the current one included. */
  private pass = 1
  private improving = false
  /** The gates as they stood at the commit that the work is on, and as they stand with the work. */
  private baseline: {base?: string; before: Baseline; after: Baseline}

  constructor(
    private readonly tools: BuildTools,
    placed: PlacedTask,
    private readonly transaction: Tree,
    readonly dir: string,
  ) {
    const {id, retryCount = 0} = placed.task
    this.id = id
    this.entry = placed.task
    this.baseline = {base: transaction.work?.base, before: tools.gates.baseline, after: tools.gates.baseline}
    this.title = titleOf(placed.task)
    this.env = transaction.env
    this.worker = transaction.worker
    // A task that someone set back to pending by hand still carries its old count.
    this.triesSpent = retryCount < tools.run.config.limits.attemptsPerTask ? retryCount : 0
  }

  prompt(briefing: Briefing): string {
    const {run, gates, template, minIterations} = this.tools
    const {pass, improving} = this
    const {parked} = this.transaction
    const checks = {
      gates: gates.commands,
      redGates: gates.duty,
      knownFailures: knownFailuresIn(this.baseline.before),
      objectToOurFiles: [...gates.objectToOurFiles],
    }
    return taskPrompt(run.project, this.placed, {
      ...checks,
      ...briefing,
      config: run.config,
      parked,
      template,
      minIterations,
      pass,
      improving,
    })
  }

  async tidy(): Promise<Inspection> {
    const {run, gates} = this.tools
    const commands = [...gates.commands, ...(this.placed.task.verify ?? [])]
    const inspection = await inspectWork(run, this.transaction, commands)
    this.hasWork = inspection.hasWork
    this.flags = inspection.flags
    return inspection
  }

  async verify({summary, message, usedTools}: Claim, env: NodeJS.ProcessEnv): Promise<Outcome> {
    if (!this.hasWork && !usedTools) {
      return rejected('no-change', 'The agent said done, but changed nothing and shows no work.')
    }
    const {gates, run, reviewer, minIterations} = this.tools
    const {transaction, placed, flags} = this
    const place = {dir: this.dir, env, taskId: this.id, verify: placed.task.verify, processLimits: run.processLimits}
    const unharmed = (): Promise<Outcome> => recheckProtected(run, transaction)
    const gated = async (): Promise<Outcome> => {
      const base = transaction.work?.base
      const before = base === this.baseline.base ? this.baseline.before : gates.baseline
      const {outcome, after} = await gates.check(place, before)
      this.baseline = {base, before, after}
      return outcome
    }
    const recheck = (): Promise<Outcome> => untilOneFails([gated, unharmed])
    const outcome = await untilOneFails([
      recheck,
      async () => ({kind: this.pass < minIterations ? 'provisional' : 'verified'}),
      reviewer && (() => review(run, reviewer, transaction, {placed, flags, env})),
      () => transaction.land({...this.landing(summary, message), recheck}),
    ])
    if (outcome.kind === 'verified') gates.baseline = this.baseline.after
    return outcome
  }

  async conclude(outcome: Outcome): Promise<Outcome> {
    if (ranItsCourse(outcome)) {
      this.pass += 1
      this.improving = outcome.kind === 'provisional'
    }
    return outcome
  }

  onLearnings(learnings: string[]): void {
    const {project, ourFiles} = this.tools.run
    keepLearnings(project, learnings, ourFiles.save)
  }

  onFailedTry(retryCount: number): void {
    this.tools.store.updateTask(this.id, {retryCount})
  }

  /** Records and reports the verdict, parking the work unless it has landed. Work that cannot be parked ends the run. */
  async settle(verdict: Verdict, tally: {done: number; total: number}): Promise<Verdict> {
    const {run} = this.tools
    const which = {taskId: this.id, title: this.title}
    if (verdict.kind === 'complete') {
      const knownFailures = knownFailuresIn(this.baseline.after).length || undefined
      run.emit({type: 'task-done', ...which, knownFailures, files: [], ...this.transaction.landed, ...tally})
      const {flags} = this
      if (flags.length > 0) run.emit({type: 'task-flagged', ...which, commit: this.transaction.landed?.commit, flags})
      return verdict
    }
    const reason = cut(reasonFor(verdict), 2000)
    const {branch, stranded} = await this.transaction.park(reason)
    if (verdict.kind === 'block') {
      this.setAside('blocked', reason, verdict.isQuestion ? reason : undefined)
      run.emit({type: 'task-blocked', ...which, reason, branch, isQuestion: verdict.isQuestion})
    } else if (verdict.kind === 'fail') {
      this.setAside('failed', reason)
      run.emit({type: 'task-failed', ...which, reason, branch, ...evidenceOf(verdict.cause)})
    } else if (branch) run.emit({type: 'task-parked', ...which, branch})
    return stranded.length > 0 ? {kind: 'leave', end: cannotPark(this.id, stranded)} : verdict
  }

  /** Looked up each time, since a request may have rewritten the plan. */
  private get placed(): PlacedTask {
    return requireTask(this.tools.store.plan, this.id)
  }

  private setAside(status: 'blocked' | 'failed', reason: string, question?: string): void {
    const {run, store, progress} = this.tools
    const retryCount = status === 'failed' ? run.config.limits.attemptsPerTask : this.placed.task.retryCount
    store.updateTask(this.id, {status, blockedReason: reason, question, retryCount})
    progress.add(this.placed.spec.id, progressEntry(status, this.id, this.title, reason))
  }

  private landing(summary: string, message: string): Omit<Landing, 'recheck'> {
    const {run, store, progress} = this.tools
    const {spec} = this.placed
    const entry = progressEntry('done', this.id, this.title, summary)
    return {
      message: (trailers) =>
        run.redact(
          taskCommitMessage(
            run.config.commit.message,
            this.placed,
            {...flagTrailers(this.flags), ...trailers},
            run.redact(message),
          ),
        ),
      record: () => {
        const done = {
          status: 'completed',
          blockedReason: undefined,
          question: undefined,
          tamperFlags: this.flags.length > 0 ? this.flags : undefined,
          completedAt: new Date().toISOString(),
        } as const
        store.updateTask(this.id, done, {sourceHash: spec.sourceHash ?? hashOfSpec(run.project, spec)})
        progress.add(spec.id, entry)
      },
      unrecord: () => {
        progress.removeDone(this.id)
        store.updateTask(this.id, {status: 'pending', completedAt: undefined, tamperFlags: undefined})
      },
    }
  }
}

async function untilOneFails(steps: ((() => Promise<Outcome>) | undefined)[]): Promise<Outcome> {
  for (const step of steps) {
    const outcome = await step?.()
    if (outcome && outcome.kind !== 'verified') return outcome
  }
  return {kind: 'verified'}
}
