import type {Gates} from '../attempt/gates'
import type {Claim} from '../attempt/judge'
import type {Roster} from '../attempt/roster'
import type {RunContext} from '../attempt/run-context'
import type {Job} from '../attempt/tries'
import type {Landing, Transaction} from '../attempt/workspace'
import type {AgentEntry} from '../model/agent-entry'
import {type Cause, type Outcome, rejected} from '../model/outcome'
import {type PlacedTask, titleOf} from '../model/plan'
import type {PlanStore} from '../project/plan-store'
import {type Progress, progressEntry} from '../project/progress'
import {hashOfSpec} from '../project/specs'
import {commitMessage} from '../templates/commit-message'
import {taskPrompt} from './task-prompt'

export interface BuildTools {
  run: RunContext
  roster: Roster
  store: PlanStore
  progress: Progress
  gates: Gates
}

export function taskCommitMessage(
  template: string,
  {spec, task}: PlacedTask,
  trailers: Record<string, string> = {},
): string {
  return commitMessage(
    template,
    {title: titleOf(task), id: task.id, spec: spec.id},
    {'Ralph-Task': task.id, ...trailers},
  )
}

/** One task as a job: its claim to be done holds once the gates have passed and the commit is made. */
export class TaskJob implements Job {
  readonly id: string
  readonly title: string
  readonly entry: AgentEntry
  readonly triesSpent: number
  readonly env?: NodeJS.ProcessEnv
  private hasWork = false

  constructor(
    private readonly tools: BuildTools,
    private readonly placed: PlacedTask,
    private readonly transaction: Transaction,
    readonly dir: string,
  ) {
    const {id, retryCount = 0} = placed.task
    this.id = id
    this.entry = placed.task
    this.title = titleOf(placed.task)
    this.env = transaction.env
    // A task that someone set back to pending by hand still carries its old count.
    this.triesSpent = retryCount < tools.run.config.limits.attemptsPerTask ? retryCount : 0
  }

  prompt(failure: Cause | undefined): string {
    const {run, gates} = this.tools
    const {parked} = this.transaction
    return taskPrompt(run.project, this.placed, {gates: gates.commands, redGates: gates.duty, parked, failure})
  }

  async tidy(): Promise<Cause | undefined> {
    const {hasWork, cause} = await this.transaction.inspect()
    this.hasWork = hasWork
    return cause
  }

  async verify({summary, usedTools}: Claim, env: NodeJS.ProcessEnv): Promise<Outcome> {
    if (!this.hasWork && !usedTools) {
      return rejected('no-change', 'The agent said done, but changed nothing and used no tool.')
    }
    return this.tools.gates.guard({dir: this.dir, env, taskId: this.id}, () =>
      this.transaction.land(this.landing(summary)),
    )
  }

  onFailedTry(retryCount: number): void {
    this.tools.store.updateTask(this.id, {retryCount})
  }

  private landing(summary: string): Landing {
    const {run, store, progress} = this.tools
    const {spec} = this.placed
    const entry = progressEntry('done', this.id, this.title, summary)
    return {
      message: (trailers) => run.redact(taskCommitMessage(run.config.commit.message, this.placed, trailers)),
      record: () => {
        const done = {status: 'completed', blockedReason: undefined, completedAt: new Date().toISOString()} as const
        store.updateTask(this.id, done, {sourceHash: spec.sourceHash ?? hashOfSpec(run.project, spec)})
        progress.add(spec.id, entry)
      },
      unrecord: () => {
        store.updateTask(this.id, {status: 'pending', completedAt: undefined})
        progress.remove(entry)
      },
    }
  }
}
