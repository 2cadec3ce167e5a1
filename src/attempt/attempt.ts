import type {AgentEntry} from '../model/agent-entry'
import type {EventOf, Role} from '../model/events'
import {learningsIn} from '../model/learnings'
import type {Promises} from '../model/markers'
import {type Cause, errorHash, evidenceOf, type Outcome, ranItsCourse, reasonOf} from '../model/outcome'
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

/** One piece of work that fresh agents try until it is settled: a task to build, or a spec to plan. */
export interface Job {
  id: string
  title: string
  dir: string
  /** Its own choice of agent or model. */
  entry?: AgentEntry
  /** By earlier runs. */
  triesSpent: number
  /** In place of `limits.attemptsPerTask`. 0 is no limit. */
  maxTries?: number
  promises?: Promises
  worker?: number
  role?: Role
  /** For the agent and for whatever checks its work. */
  env?: NodeJS.ProcessEnv
  prompt(briefing: Briefing): string
  /** Puts things in order after an agent, whatever came of it. A cause fails the try. */
  tidy(): Promise<{changed: boolean; cause?: Cause}>
  verify(claim: Claim, env: NodeJS.ProcessEnv): Promise<Outcome>
  /** Has the last word on any outcome. */
  conclude?(outcome: Outcome): Promise<Outcome>
  onLearnings?(learnings: string[]): void
  onFailedTry?(triesSpent: number): void
}

/** One try at a job: a prompt, a fresh agent, and the job's own check of what it claims. */
export async function attempt(
  run: RunContext,
  runner: Runner,
  job: Job,
  number: number,
  failure?: Cause,
): Promise<Outcome> {
  const {limits} = run.config
  const {iteration, logName, announceEnd} = announce(run, runner, job, number)
  const artifacts = run.logs.makeFolder(`${logName}.artifacts`)
  const env = {
    ...run.env,
    RALPH_TASK_ID: job.id,
    RALPH_ATTEMPT: String(number),
    RALPH_ARTIFACTS_DIR: artifacts,
    ...job.env,
  }
  // Hints are for those who build.
  const hints = job.role ? [] : run.hints.lend(job.id)
  const prompt = run.redact(
    job.prompt({failure, hints: hints.map(({text}) => text), iteration, attempt: number}) +
      referencesSection(run.references),
  )
  const agentRun = await runAgent(run, {runner, prompt, dir: job.dir, iteration, logName, env, promises: job.promises})
  const {tools, usage, final, active} = agentRun.reading
  run.budget.spend(usage, wasCutOff(agentRun))

  const {changed, cause: disorder} = await job.tidy()
  const judged = redactDeep(judge(agentRun, runner, limits, job.promises), run.redact)
  run.hints.takeBack(hints, ranItsCourse(judged) && (active || Boolean(final)))
  if (ranItsCourse(judged)) {
    run.budget.noteAttempt(changed || judged.kind !== 'rejected')
    job.onLearnings?.(learningsIn(run.redact(final ?? '')))
  }
  const check = async (claim: Claim): Promise<Outcome> =>
    disorder ? {kind: 'rejected', cause: disorder} : job.verify(claim, env)
  const checked = withDenials(
    judged.kind === 'claim' ? await check(judged) : withDisorder(judged, disorder),
    agentRun,
    runner,
  )
  const outcome = (await job.conclude?.(checked)) ?? checked
  announceEnd(outcome, {changed, artifacts: listImages(artifacts), tools, usage})
  return outcome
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

/** A try that failed anyway must still tell the next what was wrong with the tree. */
function withDisorder(outcome: Outcome, disorder: Cause | undefined): Outcome {
  if (outcome.kind !== 'rejected' || !disorder) return outcome
  return {kind: 'rejected', cause: {...outcome.cause, summary: `${outcome.cause.summary} ${disorder.summary}`}}
}
