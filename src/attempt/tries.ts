import type {AgentEntry} from '../model/agent-entry'
import {type Cause, decide, errorHash, type Outcome, reasonOf, type Step} from '../model/outcome'
import {safeName} from '../model/parked-branch'
import {type RunEnd, stoppedByUser} from '../model/run-end'
import {redactDeep} from '../model/text'
import {runAgent, wasCutOff} from './agent-process'
import {type Claim, judge, withDenials} from './judge'
import type {Runner} from './lineup'
import type {Roster} from './roster'
import type {RunContext} from './run-context'

/** One piece of work that fresh agents try until it is settled: a task to build, or a spec to plan. */
export interface Job {
  id: string
  title: string
  dir: string
  /** Its own choice of agent or model. */
  entry?: AgentEntry
  /** By earlier runs. */
  triesSpent: number
  /** For the agent and for whatever checks its work. */
  env?: NodeJS.ProcessEnv
  prompt(failure: Cause | undefined): string
  /** Puts things in order after an agent, whatever came of it. A cause fails the try. */
  tidy(): Promise<{changed: boolean; cause?: Cause}>
  verify(claim: Claim, env: NodeJS.ProcessEnv): Promise<Outcome>
  onFailedTry?(triesSpent: number): void
}

export type Verdict = Extract<Step, {kind: 'complete' | 'fail' | 'block'}> | {kind: 'leave'; end: RunEnd}

export async function tryUntilSettled(run: RunContext, roster: Roster, job: Job): Promise<Verdict> {
  const {attemptsPerTask} = run.config.limits
  let spent = job.triesSpent
  let cause: Cause | undefined
  for (;;) {
    const triesLeft = attemptsPerTask - spent - 1
    const runner = whyHalt(run) ?? (await roster.next(job.entry ?? {}, triesLeft === 0, () => whyBeginNothing(run)))
    if ('reason' in runner) return {kind: 'leave', end: runner}

    const outcome = await attempt(run, runner, job, spent + 1, cause)
    const step = decide(outcome, triesLeft)
    roster.record(runner, step.kind === 'change-agent' ? step.setback : undefined)
    switch (step.kind) {
      case 'retry':
        cause = step.cause
        spent += 1
        job.onFailedTry?.(spent)
        break
      case 'change-agent':
        break
      case 'leave':
        return {kind: 'leave', end: stoppedByUser}
      default:
        run.budget.noteTask(step.kind === 'fail')
        return step
    }
  }
}

/** Why no further job may begin, if that is so. */
export function whyBeginNothing(run: RunContext): RunEnd | undefined {
  return run.isWindingDown() ? stoppedByUser : whyHalt(run)
}

function whyHalt(run: RunContext): RunEnd | undefined {
  return run.oversight.stop?.aborted ? stoppedByUser : run.budget.exhausted()
}

async function attempt(run: RunContext, runner: Runner, job: Job, number: number, failure?: Cause): Promise<Outcome> {
  const start = performance.now()
  const iteration = run.budget.startIteration()
  const which = {taskId: job.id, title: job.title, iteration}
  const {limits} = run.config
  const {agent, model} = runner
  run.emit({
    type: 'attempt-started',
    ...which,
    attempt: number,
    maxAttempts: limits.attemptsPerTask,
    agent: agent.id,
    model,
  })

  const env = {...run.env, ...job.env, RALPH_TASK_ID: job.id, RALPH_ATTEMPT: String(number)}
  const logName = `${String(iteration).padStart(3, '0')}-${safeName(job.id)}`
  const prompt = run.redact(job.prompt(failure))
  const agentRun = await runAgent(run, {runner, prompt, dir: job.dir, iteration, logName, env})
  const {tools, usage} = agentRun.reading
  run.budget.spend(usage, wasCutOff(agentRun))

  const {changed, cause: disorder} = await job.tidy()
  const judged = redactDeep(judge(agentRun, runner, limits), run.redact)
  let outcome: Outcome
  if (!['limited', 'unavailable', 'interrupted'].includes(judged.kind))
    run.budget.noteAttempt(changed || judged.kind !== 'rejected')
  if (judged.kind !== 'claim') outcome = judged
  else outcome = disorder ? {kind: 'rejected', cause: disorder} : await job.verify(judged, env)
  outcome = withDenials(outcome, agentRun, runner)

  run.emit({
    type: 'attempt-ended',
    ...which,
    outcome: outcome.kind,
    cause: outcome.kind === 'rejected' ? outcome.cause.kind : undefined,
    reason: reasonOf(outcome),
    durationMs: Math.round(performance.now() - start),
    changed,
    errorHash: outcome.kind === 'rejected' ? errorHash(outcome.cause) : undefined,
    tools,
    usage,
  })
  return outcome
}
