import {mkdtempSync, realpathSync, rmSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {basename, join} from 'node:path'
import {AgentChoices, type Runner} from '../../attempt/agent-choices'
import {nameOf} from '../../attempt/agent-pool'
import {runAgent} from '../../attempt/agent-process'
import {Budget} from '../../attempt/budget'
import {judgeProbe, probeLimits, probePrompt} from '../../attempt/probe'
import type {Mode} from '../../model/events'
import {reasonOf} from '../../model/outcome'
import {isSettled, tasksOf} from '../../model/plan'
import {versionFor} from '../../sandbox/agent-programs'
import {configIsBroken, type DoctorContext, fromError, ok, type Result, skipped, warning} from './check'

interface AgentSetup {
  runners: readonly Runner[]
  /** Each list holds all who could take some attempt, so a run ends when none of one list can work. */
  candidateLists: Runner[][]
  results: Result[]
}

const keyOf = (runner: Runner): string => JSON.stringify([nameOf(runner), runner.extraArgs])

export async function checkAgents(context: DoctorContext): Promise<Result[]> {
  if (!context.loaded) return [configIsBroken]
  // A sandbox that is kept between runs would be stopped under the live one.
  if (context.treeIsBusy && context.sandbox?.close) return [skipped(context.treeIsBusy)]
  const builders = await agentsFor(context, 'build')
  const planners = await agentsFor(context, 'plan')
  const runners = new Map([...builders.runners, ...planners.runners].map((runner) => [keyOf(runner), runner]))
  const answers = new Map<string, Result>()
  for (const [key, runner] of runners) answers.set(key, await checkRunner(context, runner))

  const isOut = (runner: Runner): boolean => answers.get(keyOf(runner))?.level === 'error'
  const needed = new Set(
    builders.candidateLists.flatMap((candidates) => (candidates.every(isOut) ? candidates.map(keyOf) : [])),
  )
  const said = new Set(builders.results.map(({message}) => message))
  return [
    ...[...answers].map(
      ([key, result]): Result =>
        result.level === 'error' && !needed.has(key) ? {...result, level: 'warning'} : result,
    ),
    ...builders.results,
    ...planners.results
      .filter(({message}) => !said.has(message))
      .map((result) => ({...result, message: `For planning: ${result.message}`})),
  ]
}

/** Chooses as a run would. What is wrong with the planners stops no build. */
async function agentsFor(context: DoctorContext, mode: Mode): Promise<AgentSetup> {
  const {config, plan} = context
  try {
    const agentChoices = new AgentChoices(context, mode, {allowAll: true, plugins: true, extraArgs: []})
    const open = mode === 'build' && plan ? tasksOf(plan).filter((task) => !isSettled(task)) : []
    const withOwn = open.filter((task) => agentChoices.own(task, `the task ${task.id}`))
    const gaps: Result[] = []
    const noteGap = (text: string): void => void gaps.push(warning(text, 'Set limits.maxTime in config.json as well.'))
    new Budget(config.limits, noteGap).requireMeters(agentChoices.runners.map(({agent}) => agent))
    const fix = `If that is not what you want, change the environment or agents.${mode} in config.json.`
    const results = (await agentChoices.notices()).map(({level, text}) =>
      level === 'warning' ? warning(text, fix) : ok(text),
    )
    return {
      runners: agentChoices.runners,
      candidateLists: [{}, ...withOwn].map((entry) => agentChoices.candidates(entry, false)),
      results: [...results, ...gaps],
    }
  } catch (error) {
    return {runners: [], candidateLists: [], results: [fromError(error, mode === 'build' ? 'error' : 'warning')]}
  }
}

async function checkRunner(context: DoctorContext, runner: Runner): Promise<Result> {
  const {agent, program} = runner
  // The user's own program might take `--version` for a prompt and set to work.
  const version = runner.version ?? (agent.install && (await versionFor(context, agent, program)))
  const found = `${nameOf(runner)}${version ? ` ${version}` : ''} at ${program}`
  if (!context.deep) return ok(`${found}. --deep tests its login.`)
  const answer = await askAgent(context, runner)
  return {...answer, message: `${found}\n${answer.message}`}
}

/** One tiny prompt, in an empty folder so that the agent reads and changes nothing of the project. */
async function askAgent(context: DoctorContext, runner: Runner): Promise<Result> {
  const {config, env} = context
  const dir = realpathSync(mkdtempSync(join(context.sandbox?.annex ?? tmpdir(), 'ralph-doctor-')))
  const timeoutMs = probeLimits(config).timeout
  const assignment = {runner, prompt: probePrompt, dir, env, iteration: 1, logName: basename(dir), timeoutMs}
  const agentRun = await runAgent(context, assignment).finally(() => rmSync(dir, {recursive: true, force: true}))
  const outcome = judgeProbe(agentRun, runner, config)
  switch (outcome.kind) {
    case 'unavailable':
      return {level: 'error', message: outcome.reason, fix: outcome.nextStep}
    case 'limited':
      return warning(outcome.reason, 'A run waits that out. To go on meanwhile, set agents.build.fallback.')
    case 'errored':
    case 'rejected': {
      const message = `It gave no answer. ${reasonOf(outcome)}`
      return {level: 'error', message, fix: `Start \`${runner.program}\` yourself to see what it needs.`}
    }
    default:
      return ok('It answers.')
  }
}
