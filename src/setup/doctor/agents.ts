import {Budget} from '../../attempt/budget'
import {Lineup, type Runner} from '../../attempt/lineup'
import {versionFor} from '../../attempt/sandbox/agents'
import {formatEntry} from '../../model/agent-entry'
import type {Mode} from '../../model/events'
import {isSettled, tasksOf} from '../../model/plan'
import {caution, configIsBroken, fine, fromError, type Patient, type Result, skipped} from './check'
import {askAgent} from './login'

interface Crew {
  runners: readonly Runner[]
  /** Each list holds all who could take some attempt, so a run ends when none of one list can work. */
  shifts: Runner[][]
  results: Result[]
}

const nameOf = ({agent, model}: Runner): string => formatEntry({agent: agent.id, model})
const keyOf = (runner: Runner): string => JSON.stringify([nameOf(runner), runner.extraArgs])

export async function checkAgents(patient: Patient): Promise<Result[]> {
  if (!patient.loaded) return [configIsBroken]
  // A sandbox that is kept between runs would be stopped under the live one.
  if (patient.handsOff && patient.sandbox?.close) return [skipped(patient.handsOff)]
  const builders = await crewOf(patient, 'build')
  const planners = await crewOf(patient, 'plan')
  const runners = new Map([...builders.runners, ...planners.runners].map((runner) => [keyOf(runner), runner]))
  const answers = new Map<string, Result>()
  for (const [key, runner] of runners) answers.set(key, await checkRunner(patient, runner))

  const isOut = (runner: Runner): boolean => answers.get(keyOf(runner))?.level === 'error'
  const needed = new Set(builders.shifts.flatMap((shift) => (shift.every(isOut) ? shift.map(keyOf) : [])))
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

/** Hires as a run would. What is wrong with the planners stops no build. */
async function crewOf(patient: Patient, mode: Mode): Promise<Crew> {
  const {config, plan} = patient
  try {
    const lineup = new Lineup(patient, mode, {allowAll: true, plugins: true, extraArgs: []})
    const open = mode === 'build' && plan ? tasksOf(plan).filter((task) => !isSettled(task)) : []
    const withOwn = open.filter((task) => lineup.own(task, `the task ${task.id}`))
    new Budget(config.limits).requireMeters(lineup.runners.map(({agent}) => agent))
    const fix = `If that is not what you want, change the environment or agents.${mode} in config.json.`
    const results = (await lineup.notices()).map(({level, text}) =>
      level === 'warning' ? caution(text, fix) : fine(text),
    )
    return {runners: lineup.runners, shifts: [{}, ...withOwn].map((entry) => lineup.candidates(entry, false)), results}
  } catch (error) {
    return {runners: [], shifts: [], results: [fromError(error, mode === 'build' ? 'error' : 'warning')]}
  }
}

async function checkRunner(patient: Patient, runner: Runner): Promise<Result> {
  const {agent, program} = runner
  // The user's own program might take `--version` for a prompt and set to work.
  const version = runner.version ?? (agent.install && (await versionFor(patient, agent, program)))
  const found = `${nameOf(runner)}${version ? ` ${version}` : ''} at ${program}`
  if (!patient.deep) return fine(`${found}. --deep tests its login.`)
  const answer = await askAgent(patient, runner)
  return {...answer, message: `${found}\n${answer.message}`}
}
