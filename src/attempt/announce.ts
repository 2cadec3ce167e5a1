import type {EventOf, Role} from '../model/events'
import {errorHash, evidenceOf, type Outcome, reasonOf} from '../model/outcome'
import {safeName} from '../model/parked-branch'
import type {Runner} from './agent-choices'
import type {RunContext} from './run-context'

/** What the listeners are told that an attempt is for. */
export interface Subject {
  id: string
  title: string
  /** In place of `limits.attemptsPerTask`. 0 is no limit. */
  maxTries?: number
  worker?: number
  dir?: string
  role?: Role
}

interface Announced {
  iteration: number
  logName: string
  announceEnd(
    outcome: Outcome,
    facts: Pick<EventOf<'attempt-ended'>, 'changed' | 'artifacts' | 'assumptions' | 'tools' | 'usage' | 'sessionId'>,
  ): void
}

/** Numbers the attempt, and tells the listeners that it has begun. */
export function announce(run: RunContext, {agent, model}: Runner, job: Subject, number: number): Announced {
  const start = performance.now()
  const iteration = run.budget.startIteration()
  const which = {taskId: job.id, title: job.title, iteration, role: job.role}
  const logName = `${String(iteration).padStart(3, '0')}-${safeName(job.id)}${job.role ? `-${job.role}` : ''}`
  run.emit({
    type: 'attempt-started',
    ...which,
    agent: agent.id,
    model,
    attempt: number,
    maxAttempts: job.maxTries ?? run.config.limits.attemptsPerTask,
    worker: job.worker,
    dir: job.dir,
    log: logName,
  })
  const announceEnd: Announced['announceEnd'] = (outcome, facts) => {
    const cause = outcome.kind === 'rejected' ? outcome.cause : undefined
    run.emit({
      type: 'attempt-ended',
      ...which,
      outcome: outcome.kind,
      cause: cause?.kind,
      reason: reasonOf(outcome),
      ...evidenceOf(cause),
      errorHash: cause && errorHash(cause),
      durationMs: Math.round(performance.now() - start),
      ...facts,
    })
  }
  return {iteration, logName, announceEnd}
}
