import {type AgentAllowance, asOf, saysAnything} from '../model/allowance'
import type {EventOf, RunEvent} from '../model/events'
import {ranItsCourse} from '../model/outcome'
import {addUsage, noUsage, type Usage} from '../model/usage'
import {type Stage, stageAfter} from './stages'

export interface AttemptView {
  started: EventOf<'attempt-started'>
  ended?: EventOf<'attempt-ended'>
  /** What its agent or a gate is doing now. */
  activity: Activity
  stage: Stage
}

export interface Standing {
  /** Null for work that builds nothing, such as planning or an audit. */
  stage: Stage | 'reviewing' | null
  /** From 1, which lands next. */
  queuePlace: number | null
}

/** What a run's events add up to. */
export class RunView {
  started?: EventOf<'run-started'>
  ended?: EventOf<'run-ended'>
  lastEventAt?: string
  done = 0
  total = 0
  usage: Usage = noUsage
  /** By iteration. */
  readonly attempts = new Map<number, AttemptView>()
  /** The attempts under way, oldest first. */
  open: AttemptView[] = []
  /** The ids of the tasks that this run has finished. */
  readonly finished = new Set<string>()
  /** The ids of those that it has given up on for now. */
  readonly setAside = new Set<string>()
  /** The ids of the tasks in the merge queue, in its order. */
  private readonly queue = new Set<string>()
  private readonly allowances = new Map<string, AgentAllowance>()
  waiting?: EventOf<'waiting'>
  hold?: 'paused' | 'answers'

  static of(events: readonly RunEvent[]): RunView {
    const view = new RunView()
    for (const event of events) view.apply(event)
    return view
  }

  apply(event: RunEvent): void {
    this.lastEventAt = event.at
    if ('total' in event) {
      this.done = event.done
      this.total = event.total
    }
    switch (event.type) {
      case 'run-started':
        this.started = event
        break
      case 'waiting':
        this.waiting = event
        break
      case 'allowance': {
        const {agent, windows, overage} = event
        this.allowances.set(agent, {agent, windows, overage})
        break
      }
      case 'paused':
        this.hold = 'paused'
        break
      case 'awaiting-answers':
        this.hold = 'answers'
        break
      case 'resumed':
        this.hold = undefined
        break
      case 'attempt-started': {
        const attempt: AttemptView = {started: event, activity: {name: 'thinking', detail: ''}, stage: 'building'}
        this.hold = undefined
        this.waiting = undefined
        this.open.push(attempt)
        this.attempts.set(event.iteration, attempt)
        if (event.role !== 'replan') this.setAside.delete(event.taskId)
        break
      }
      case 'agent-output': {
        const attempt = this.attempts.get(event.iteration)
        if (attempt && event.kind !== 'stderr') attempt.activity = activityOf(event)
        break
      }
      case 'gate-started': {
        const attempt = this.tryAt(event.taskId)
        if (!attempt) break
        attempt.activity = {name: 'testing', detail: event.command}
        attempt.stage = stageAfter(attempt.stage, event)
        break
      }
      case 'queue-stage': {
        const attempt = this.tryAt(event.taskId)
        if (!attempt) break
        // What its agent or an earlier gate did is over.
        if (event.stage !== 'left') attempt.activity = {name: 'testing', detail: ''}
        attempt.stage = stageAfter(attempt.stage, event)
        if (event.stage === 'left') this.queue.delete(event.taskId)
        else this.queue.add(event.taskId)
        break
      }
      case 'attempt-ended': {
        const attempt = this.attempts.get(event.iteration)
        if (attempt) attempt.ended = event
        if (!event.role) this.queue.delete(event.taskId)
        this.usage = addUsage(this.usage, event.usage ?? noUsage)
        this.open = this.open.filter((other) => other !== attempt)
        break
      }
      case 'task-done':
      case 'spec-planned':
        this.finished.add(event.taskId)
        break
      case 'task-blocked':
      case 'task-failed':
        this.setAside.add(event.taskId)
        break
      case 'task-replanned':
        if (event.parts.length > 0) this.setAside.delete(event.taskId)
        break
      case 'run-ended':
        this.ended = event
        this.open = []
        break
    }
  }

  standingOf(taskId: string): Standing {
    const attempt = this.tryAt(taskId)
    if (!attempt || attempt.started.role || this.started?.mode === 'plan') return {stage: null, queuePlace: null}
    const isReviewed = this.open.some(({started}) => started.taskId === taskId && started.role === 'review')
    return {stage: isReviewed ? 'reviewing' : attempt.stage, queuePlace: [...this.queue].indexOf(taskId) + 1 || null}
  }

  /** The oldest, since a review runs within the attempt that it judges. */
  private tryAt(taskId?: string): AttemptView | undefined {
    return this.open.find(({started}) => started.taskId === taskId)
  }

  /** The last that each agent has said, without what has reset by `now`. */
  allowancesAt(now: number): AgentAllowance[] {
    return [...this.allowances.values()].map((allowance) => asOf(allowance, now)).filter(saysAnything)
  }

  elapsedMs(until: number): number {
    return this.started ? until - Date.parse(this.started.at) : 0
  }
}

interface Activity {
  name: 'thinking' | 'reading' | 'editing' | 'testing' | 'running'
  detail: string
}

const shellTool = /bash|shell|exec|command|terminal/i
const editingTool = /edit|write|patch|replace|create|delete|file_change/i
const readingTool = /read|view|grep|glob|search|find|fetch|list|^ls$/i
const testCommand = /(^|[\s;&|('"])(\w*test|tests|jest|rspec|mocha|phpunit|tox|tsc|lint|typecheck)(?![\w./-]| +[-!])/
const testRunner = /\b(\w+test|jest|rspec|mocha|phpunit|tsc|(go|npm|pnpm|yarn|bun|cargo) test)(\s|$)/
const readingCommand = /^(\S*sh -l?c ['"]?)?(cat|ls|rg|grep|find|head|tail|sed -n|git (diff|log|show|status))\b/

/** Every agent has its own names for its tools, so this goes by the words in them. */
export function activityOf({tool, text}: Pick<EventOf<'agent-output'>, 'tool' | 'text'>): Activity {
  if (tool === undefined) return {name: 'thinking', detail: text}
  if (/todo/i.test(tool)) return {name: 'thinking', detail: ''}
  if (shellTool.test(tool)) return {name: nameOfCommand(text), detail: text}
  if (editingTool.test(tool)) return {name: 'editing', detail: text}
  if (readingTool.test(tool)) return {name: 'reading', detail: text}
  return {name: 'running', detail: `${tool} ${text}`}
}

function nameOfCommand(command: string): Activity['name'] {
  if (readingCommand.test(command)) return /^[^|;&]*\s>/.test(command) ? 'editing' : 'reading'
  return testCommand.test(command) || testRunner.test(command) ? 'testing' : 'running'
}

/** From the pace of this run's attempts, failed ones included. Unknown until it has finished a task. */
export function timeLeftMs(view: RunView, now: number): number | undefined {
  const {finished, setAside, open} = view
  const left = view.total - view.done - setAside.size
  if (finished.size === 0 || left <= 0) return undefined
  let settledMs = 0
  let begunMs = 0
  for (const {started, ended} of view.attempts.values()) {
    // A review's time is within that of the attempt which it judges.
    if (started.role) continue
    const ms = ended?.durationMs ?? now - Date.parse(started.at)
    if (finished.has(started.taskId) || setAside.has(started.taskId)) settledMs += ms
    else begunMs += ms
  }
  const paceMs = settledMs / (finished.size + setAside.size)
  const atOnce = Math.max(1, open.filter(({started}) => !started.role).length)
  const waitMs = view.waiting ? Math.max(0, Date.parse(view.waiting.until) - now) : 0
  // A task that overruns does not make the others any quicker.
  return waitMs + Math.max(0, left * paceMs - Math.min(begunMs, atOnce * paceMs)) / atOnce
}

type Ended = EventOf<'attempt-ended'>

const shortMs = 15_000

/** The signs that the latest attempts are getting nowhere. */
export function signsOfStruggle({attempts}: RunView): string[] {
  const latest: Ended[] = []
  for (let iteration = attempts.size; iteration > 0; iteration -= 1) {
    const ended = attempts.get(iteration)?.ended
    if (ended?.role) continue
    if (ended?.outcome === 'rejected') latest.push(ended)
    else if (ended && ranItsCourse({kind: ended.outcome})) break
  }
  const streak = (fits: (ended: Ended) => boolean): number => [...latest.map(fits), false].indexOf(false)
  const unchanged = streak(({changed}) => changed === false)
  const sameError = streak(({cause, errorHash}) => cause === 'gate' && errorHash === latest[0]?.errorHash)
  const short = streak(({durationMs, cause}) => durationMs < shortMs && cause !== 'unfinished')
  return [
    unchanged >= 2 && `no changes in ${unchanged} attempts`,
    sameError >= 2 && `the same gate error ${sameError} times`,
    short >= 2 && `${short} very short attempts`,
  ].filter((sign) => sign !== false)
}
