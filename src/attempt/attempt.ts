import type {AgentEntry} from '../model/agent-entry'
import type {AgentMode, EventOf, Role} from '../model/events'
import {learningsIn, type Promises} from '../model/markers'
import {type Cause, errorHash, evidenceOf, type Objection, type Outcome, ranItsCourse, reasonOf} from '../model/outcome'
import {safeName} from '../model/parked-branch'
import {redactDeep} from '../model/text'
import {listImages} from '../project/artifacts'
import {referencesSection} from '../templates/prompts'
import type {Runner} from './agent-choices'
import {runAgent, wasCutOff} from './agent-process'
import {type Claim, judge, withDenials} from './judge'
import type {RunContext} from './run-context'

/** What differs from one attempt's prompt to the next. */
export interface Briefing {
  failure?: Cause
  hints: string[]
  iteration: number
  /** This job's try, from 1. */
  attempt: number
}

/** One piece of work that fresh agents try until it is settled: a task, a spec to plan, a review. */
export interface Job {
  id: string
  title: string
  dir: string
  /** For the agent and for whatever checks its work. */
  env?: NodeJS.ProcessEnv
  /** Ends this job alone, or the whole run. */
  stop?: AbortSignal
  /** Its own choice of agent or model. */
  entry?: AgentEntry
  /** By earlier runs. */
  triesSpent?: number
  /** In place of `limits.attemptsPerTask`. 0 is no limit. */
  maxTries?: number
  promises?: Promises
  worker?: number
  role?: Role
  prompt(briefing: Briefing): string
}

/** Who takes a try, which one it is, and why the one before it failed. */
export interface Turn {
  mode: AgentMode
  runner: Runner
  number: number
  failure?: Cause
}

export interface Attempt {
  /** "Done" is only a claim. Anything else is the outcome already. */
  said: Claim | Objection
  learnings: string[]
  /** What the agent had, for the checks of its work. */
  env: NodeJS.ProcessEnv
  /** Tells the listeners what came of it, and returns that. `changed` is whether it changed a file. */
  end(outcome: Outcome, changed: boolean): Outcome
}

/** Gives a fresh agent the job's prompt, and reads what it says. */
export async function runAttempt(run: RunContext, job: Job, {mode, runner, number, failure}: Turn): Promise<Attempt> {
  const {dir, promises, stop} = job
  const {iteration, logName, announceEnd} = announce(run, runner, job, number)
  const artifacts = run.logs.makeFolder(`${logName}.artifacts`)
  const env = {
    ...run.env,
    RALPH_MODE: mode,
    RALPH_TASK_ID: job.id,
    RALPH_ATTEMPT: String(number),
    RALPH_ARTIFACTS_DIR: artifacts,
    ...job.env,
  }
  // Hints are for those who build.
  const hints = job.role ? [] : run.hints.lend(job.id)
  const briefing = {failure, hints: hints.map(({text}) => text), iteration, attempt: number}
  const prompt = run.redact(job.prompt(briefing) + referencesSection(run.references))
  const agentRun = await runAgent(run, {
    runner,
    prompt,
    dir,
    iteration,
    logName,
    env,
    promises,
    stop,
    drafts: mode === 'plan',
  })
  const {tools, usage, final, active} = agentRun.reading
  run.budget.spend(usage, wasCutOff(agentRun))

  const judged = redactDeep(judge(agentRun, runner, run.config.limits, promises), run.redact)
  const said = judged.kind === 'claim' ? judged : withDenials(judged, agentRun, runner)
  run.hints.takeBack(hints, ranItsCourse(said) && (active || Boolean(final)))
  const end: Attempt['end'] = (result, changed) => {
    const outcome = said.kind === 'claim' && result.kind !== 'verified' ? withDenials(result, agentRun, runner) : result
    if (ranItsCourse(said)) run.budget.noteAttempt(changed || said.kind !== 'rejected')
    announceEnd(outcome, {changed, artifacts: listImages(artifacts), tools, usage})
    return outcome
  }
  return {said, learnings: ranItsCourse(said) ? learningsIn(run.redact(final ?? '')) : [], env, end}
}

interface Announced {
  iteration: number
  logName: string
  announceEnd(
    outcome: Outcome,
    facts: Pick<EventOf<'attempt-ended'>, 'changed' | 'artifacts' | 'tools' | 'usage'>,
  ): void
}

/** Numbers the attempt, and tells the listeners that it has begun. */
function announce(run: RunContext, {agent, model}: Runner, job: Job, number: number): Announced {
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
