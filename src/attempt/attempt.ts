import type {AgentEntry} from '../model/agent-entry'
import {blame, isOpenError, needsProbe} from '../model/blame'
import type {AgentMode} from '../model/events'
import {learningsIn, type Promises} from '../model/markers'
import {type Cause, type Objection, type Outcome, ranItsCourse} from '../model/outcome'
import {redactDeep} from '../model/text'
import {listImages} from '../project/artifacts'
import {referencesSection} from '../templates/prompts'
import type {Runner} from './agent-choices'
import {runAgent, wasCutOff} from './agent-process'
import {announce, type Subject} from './announce'
import {type Claim, judge, withDenials} from './judge'
import {probe} from './probe'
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
export interface Job extends Subject {
  dir: string
  /** For the agent and for whatever checks its work. */
  env?: NodeJS.ProcessEnv
  /** Ends this job alone, or the whole run. */
  stop?: AbortSignal
  /** Its own choice of agent or model. */
  entry?: AgentEntry
  /** By earlier runs. */
  triesSpent?: number
  promises?: Promises
  prompt(briefing: Briefing): string
}

/** Who takes a try, which one it is, and why the one before it failed. */
export interface Turn {
  mode: AgentMode
  runner: Runner
  number: number
  failure?: Cause
  /** How many of this runner's attempts at the job have just ended in an open error. */
  errorsBefore: number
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
export async function runAttempt(run: RunContext, job: Job, turn: Turn): Promise<Attempt> {
  const {mode, runner, number, failure} = turn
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
  if (active || final) run.agents.noteWorked(runner)

  const judged = judge(agentRun, runner, run.config.limits, {promises, hasWorked: run.agents.hasWorked(runner)})
  const heard = redactDeep(judged.kind === 'claim' ? judged : withDenials(judged, agentRun, runner), run.redact)
  const said = await probeIfPersistent(run, job, turn, heard)
  run.hints.takeBack(hints, ranItsCourse(said) && (active || Boolean(final)))
  const end: Attempt['end'] = (result, changed) => {
    const outcome = said.kind === 'claim' && result.kind !== 'verified' ? withDenials(result, agentRun, runner) : result
    if (ranItsCourse(said)) run.budget.noteAttempt(changed || said.kind !== 'rejected')
    announceEnd(outcome, {changed, artifacts: listImages(artifacts), tools, usage})
    return outcome
  }
  return {said, learnings: ranItsCourse(said) ? learningsIn(run.redact(final ?? '')) : [], env, end}
}

/** An error that keeps coming back is put to the test: only if the agent answers a probe is the job at fault. */
async function probeIfPersistent(
  run: RunContext,
  job: Job,
  {runner, errorsBefore}: Turn,
  said: Claim | Objection,
): Promise<Claim | Objection> {
  if (!isOpenError(said) || !needsProbe(said, errorsBefore + 1) || run.budget.exhausted()) return said
  return blame(said, await probe(run, runner, job))
}
