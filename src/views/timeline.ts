import {formatEntry} from '../model/agent-entry'
import type {Role, RunEvent} from '../model/events'
import type {Usage} from '../model/usage'
import {type Stage, stageAfter} from './stages'

interface Stretch {
  /** Since the run began. */
  startMs: number
  durationMs: number
}

export interface TimedAttempt extends Stretch {
  iteration: number
  taskId: string
  title: string
  agent: string
  role: Role | null
  worker: number | null
  /** Null while the attempt is under way, or if a crash cut it short. */
  outcome: string | null
  cause: string | null
  reason: string | null
  /** The end of what a failed gate, hook or agent printed. */
  output: string | null
  usage: Usage | null
  gates: {command: string; passed: boolean; flaky: boolean; knownFailures: number; durationMs: number}[]
  images: string[]
  /** One after another, from its start to its end. An attempt with a role has none. */
  stages: (Stretch & {stage: Stage})[]
}

export interface Wait extends Stretch {
  kind: 'limit' | 'pause' | 'answers'
  reason: string
}

/** Attempts may overlap, so an end is matched by its iteration and a gate by its task. */
export function attemptsOf(events: readonly RunEvent[], began: number, until: number): TimedAttempt[] {
  const attempts: TimedAttempt[] = []
  for (const event of events) {
    if (event.type === 'attempt-started') {
      const {iteration, taskId, title, worker = null, role = null} = event
      const at = Date.parse(event.at)
      attempts.push({
        ...{iteration, taskId, title, role, worker, agent: formatEntry(event)},
        ...{startMs: at - began, durationMs: Math.max(0, until - at)},
        ...{outcome: null, cause: null, reason: null, output: null, usage: null, gates: [], images: []},
        stages: role ? [] : [{stage: 'building', startMs: at - began, durationMs: 0}],
      })
    } else if (event.type === 'gate-started' || event.type === 'queue-stage') {
      const attempt = attempts.findLast(({taskId, role}) => taskId === event.taskId && !role)
      const last = attempt?.outcome === null ? attempt.stages.at(-1) : undefined
      const stage = last && stageAfter(last.stage, event)
      if (stage && stage !== last.stage)
        attempt?.stages.push({stage, startMs: Date.parse(event.at) - began, durationMs: 0})
    } else if (event.type === 'gate-ended') {
      const {command, passed, flaky = false, knownFailures = 0, durationMs} = event
      attempts
        .findLast(({taskId, role}) => taskId === event.taskId && !role)
        ?.gates.push({command, passed, flaky, knownFailures, durationMs})
    } else if (event.type === 'attempt-ended') {
      const {outcome, cause = null, reason = null, output = null, durationMs, usage, artifacts: images = []} = event
      const attempt = attempts.findLast(({iteration}) => iteration === event.iteration)
      if (attempt) Object.assign(attempt, {outcome, cause, reason, output, durationMs, usage, images})
    }
  }
  for (const attempt of attempts) measureStages(attempt)
  return attempts
}

function measureStages({stages, startMs, durationMs}: TimedAttempt): void {
  for (const [index, stretch] of stages.entries())
    stretch.durationMs = Math.max(0, (stages[index + 1]?.startMs ?? startMs + durationMs) - stretch.startMs)
}

export function waitsOf(events: readonly RunEvent[], began: number, until: number): Wait[] {
  return events.flatMap((event, index) => {
    const wait = waitBegunBy(event)
    if (!wait) return []
    const next = events
      .slice(index + 1)
      .find((later) => later.type === 'attempt-started' || later.type === 'resumed' || waitBegunBy(later))
    const end = Math.min(next ? Date.parse(next.at) : until, event.type === 'waiting' ? Date.parse(event.until) : until)
    const at = Date.parse(event.at)
    return {...wait, startMs: at - began, durationMs: Math.max(0, end - at)}
  })
}

function waitBegunBy(event: RunEvent): Pick<Wait, 'kind' | 'reason'> | undefined {
  if (event.type === 'waiting') return {kind: 'limit', reason: `Waited for ${event.agent}: ${event.reason}`}
  if (event.type === 'paused') return {kind: 'pause', reason: 'Paused'}
  return event.type === 'awaiting-answers' ? {kind: 'answers', reason: 'Waited for your answers'} : undefined
}
