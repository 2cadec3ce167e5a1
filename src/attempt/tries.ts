import {isOpenError} from '../model/blame'
import {type Cause, decide, type Outcome, type Step} from '../model/outcome'
import {type RunEnd, stoppedByUser} from '../model/run-end'
import type {Runner} from './agent-choices'
import type {AgentPool} from './agent-pool'
import type {Job, Turn} from './attempt'
import type {RunContext} from './run-context'
import {TryRecord} from './try-record'

export type Verdict =
  | Extract<Step, {kind: 'complete' | 'block'}>
  /** `tries` has one line on each try that failed in this run, oldest first. */
  | {kind: 'fail'; cause: Cause; tries: string[]}
  | {kind: 'leave'; end: RunEnd}

/** A job, with the function that is one try at it. */
export interface TriedJob extends Job {
  tryOnce(turn: Turn): Promise<Outcome>
  onFailedTry?(triesSpent: number): void
  /** Parks the work and returns to the checkpoint. Returns the branch, or nothing if the work stays. */
  startOver?(cause: Cause): Promise<string | undefined>
}

/** Takes a job to its verdict, which counts towards the circuit breaker. */
export async function tryUntilSettled(run: RunContext, pool: AgentPool, job: TriedJob): Promise<Verdict> {
  const verdict = await keepTrying(run, pool, job)
  if (verdict.kind === 'complete') run.hints.remove(({taskId}) => taskId === job.id)
  if (verdict.kind !== 'leave') run.budget.noteTask(verdict.kind === 'fail')
  return verdict
}

export async function keepTrying(run: RunContext, pool: AgentPool, job: TriedJob): Promise<Verdict> {
  const maxTries = (job.maxTries ?? run.config.limits.attemptsPerTask) || Number.POSITIVE_INFINITY
  const tries = new TryRecord(maxTries, job.triesSpent ?? 0)
  const interrupted: Turn['interrupted'] = {}
  const errorsInARow = new Map<Runner, number>()
  const whyStopWaiting = (): RunEnd | undefined => whyBeginNothing(run, job.stop)
  for (;;) {
    await run.control.whilePaused()
    const runner = whyHalt(run, job.stop) ?? (await pool.next(job.entry ?? {}, tries.left === 0, whyStopWaiting))
    if ('reason' in runner) return {kind: 'leave', end: runner}

    // Asked again, since another worker may have used up a cap meanwhile.
    const end = whyHalt(run, job.stop)
    if (end) return {kind: 'leave', end}

    const errorsBefore = errorsInARow.get(runner) ?? 0
    const {spent, failure} = tries
    const outcome = await job.tryOnce({mode: pool.mode, runner, number: spent + 1, failure, errorsBefore, interrupted})
    errorsInARow.set(runner, isOpenError(outcome) ? errorsBefore + 1 : 0)
    const step = decide(outcome, tries.left + Number(tries.isFree(outcome)))
    pool.record(runner, step)
    if ('cause' in step) tries.noteFailed(step.cause)
    switch (step.kind) {
      case 'retry':
        if (tries.spent > spent) job.onFailedTry?.(tries.spent)
        if (tries.isStuck && !whyHalt(run, job.stop)) tries.abandonedOn = await job.startOver?.(step.cause)
        break
      case 'improve':
        tries.notePassed()
        break
      case 'back-off': {
        const halted = await pool.backOff(runner, step.reason, errorsBefore + 1, whyStopWaiting)
        if (halted) return {kind: 'leave', end: halted}
        break
      }
      case 'change-agent':
        break
      case 'leave':
        return {kind: 'leave', end: step.end ?? stoppedByUser}
      case 'fail':
        return {...step, tries: tries.lines}
      default:
        return step
    }
  }
}

/** Why no further job may begin, if that is so. */
export function whyBeginNothing(run: RunContext, stop?: AbortSignal): RunEnd | undefined {
  return run.control.windingDown ? stoppedByUser : whyHalt(run, stop)
}

function whyHalt(run: RunContext, stop = run.processLimits.stop): RunEnd | undefined {
  return stop?.aborted ? stoppedByUser : run.budget.exhausted()
}

export function reasonFor(verdict: Exclude<Verdict, {kind: 'complete'}>): string {
  if (verdict.kind === 'leave') return verdict.end.message
  return verdict.kind === 'block' ? verdict.reason : verdict.cause.summary
}
