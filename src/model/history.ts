import * as z from 'zod'
import type {AgentEntry} from './agent-entry'
import {type Mode, modeSchema} from './events'
import {addUsage, noUsage, type Usage, usageSchema} from './usage'

const at = z.string()

/** The few fields of the few events that figures are made of. Years of journals are read, so the rest is not checked. */
export const milestoneSchema = z.discriminatedUnion('type', [
  z.object({type: z.literal('run-started'), mode: modeSchema}),
  z.object({
    type: z.literal('attempt-started'),
    at,
    taskId: z.string(),
    iteration: z.number(),
    attempt: z.number(),
    agent: z.string(),
    model: z.string().optional(),
    role: z.string().optional(),
  }),
  z.object({
    type: z.literal('attempt-ended'),
    iteration: z.number(),
    outcome: z.string(),
    cause: z.string().optional(),
    reason: z.string().optional(),
    durationMs: z.number(),
    usage: usageSchema.nullable(),
  }),
  z.object({type: z.enum(['task-done', 'task-blocked', 'task-failed']), at, taskId: z.string()}),
])
export type Milestone = z.infer<typeof milestoneSchema>
type Started = Extract<Milestone, {type: 'attempt-started'}>
type Ended = Extract<Milestone, {type: 'attempt-ended'}>

interface Spent {
  durationMs: number
  usage: Usage
}

export interface PastAttempt extends Spent {
  at: number
  by: AgentEntry
  failure?: {cause: string; reason: string}
}

/** A task that landed or was set aside, with what went into it since it last landed. */
export interface PastVerdict extends Spent {
  at: number
  mode: Mode
  taskId: string
  /** Who had the last try. */
  by?: AgentEntry
  landed: boolean
  firstTry: boolean
}

interface OpenTask extends Spent {
  lastTry?: Started
  wasSetAside?: boolean
}

const noFailures = ['verified', 'provisional', 'interrupted', 'unfinished']

/** What all runs add up to. A task may take several of them. */
export class History {
  readonly attempts: PastAttempt[] = []
  readonly verdicts: PastVerdict[] = []
  private readonly tasks = new Map<string, OpenTask>()
  /** By iteration. */
  private readonly underWay = new Map<number, {started: Started; attempt: PastAttempt; isNested: boolean}>()
  private mode: Mode = 'build'

  apply(event: Milestone): void {
    if (event.type === 'run-started') {
      this.mode = event.mode
      this.underWay.clear()
    } else if (event.type === 'attempt-started') this.begin(event)
    else if (event.type === 'attempt-ended') this.end(event)
    else if (this.mode !== 'plan') this.settle(event.taskId, event.at, event.type === 'task-done')
  }

  private begin(started: Started): void {
    const {taskId, agent, model, role} = started
    const attempt = {at: Date.parse(started.at), by: {agent, model}, durationMs: 0, usage: noUsage}
    // A review runs within the attempt that it judges, whose time includes it.
    const isNested = [...this.underWay.values()].some((other) => other.started.taskId === taskId)
    this.attempts.push(attempt)
    this.underWay.set(started.iteration, {started, attempt, isNested})
    if (!role) this.task(taskId).lastTry = started
  }

  private end({iteration, outcome, cause = outcome, reason = '', durationMs, usage}: Ended): void {
    const open = this.underWay.get(iteration)
    if (!open) return
    this.underWay.delete(iteration)
    const {started, attempt, isNested} = open
    attempt.durationMs = isNested ? 0 : durationMs
    attempt.usage = usage ?? noUsage
    if (!started.role && !noFailures.includes(cause)) attempt.failure = {cause, reason}
    const task = this.task(started.taskId)
    task.durationMs += attempt.durationMs
    task.usage = addUsage(task.usage, attempt.usage)
  }

  private settle(taskId: string, at: string, landed: boolean): void {
    const task = this.task(taskId)
    const {lastTry, wasSetAside, durationMs, usage} = task
    const by = lastTry && {agent: lastTry.agent, model: lastTry.model}
    const firstTry = landed && lastTry?.attempt === 1 && !wasSetAside
    this.verdicts.push({at: Date.parse(at), mode: this.mode, taskId, by, landed, firstTry, durationMs, usage})
    if (landed) this.tasks.delete(`${this.mode} ${taskId}`)
    else task.wasSetAside = true
  }

  private task(id: string): OpenTask {
    const key = `${this.mode} ${id}`
    const task = this.tasks.get(key) ?? {durationMs: 0, usage: noUsage}
    this.tasks.set(key, task)
    return task
  }
}
