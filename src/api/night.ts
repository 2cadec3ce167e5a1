import {existsSync} from 'node:fs'
import {endOfNight, requireCap} from '../model/night-rules'
import {asProblem, messageOf, NoWork, Problem, unlessFails} from '../model/problem'
import {type ExitCode, exitCodes} from '../model/run-end'
import {cli, redactor, shellWord} from '../model/text'
import {loadConfig, readableConfig} from '../project/config'
import {findProject, type Project, trustedFiles} from '../project/locate'
import {type Night, noteNight, readSchedule, type Schedule} from '../project/schedules'
import {QuietStart} from '../run/night/quiet-start'
import {tellOfRefusal} from '../run/night/tell-of-refusal'
import {awaitTurn, beginNight} from '../run/night/turn'
import type {RunSettings} from '../run/session'
import {canonical} from '../system/platform/paths'
import {type BuildRequest, startBuild} from './runs'

/** Reads a build's flags as `build` does. */
export type BuildParser = (flags: readonly string[]) => Promise<{request: RunSettings; options: BuildRequest}>

type Result = Omit<Night, 'endedAt' | 'exitCode'> & {exitCode: ExitCode}

/** A run that began in the last minute of its night could take `--until` for tomorrow's. */
const lastMinuteMs = 60_000

/** What the scheduler starts. It prints nothing, unless the build cannot start. */
export async function runNight(file: string, parse: BuildParser): Promise<ExitCode> {
  const schedule = readSchedule(file)
  if (!schedule)
    throw new Problem(
      `There is no schedule in ${file}.`,
      "Add it again, or delete its entry from the system's scheduler.",
    )
  Object.assign(process.env, schedule.env)
  if (!beginNight(schedule)) return exitCodes.done
  const note = (result: Result): void => noteNight(schedule.name, {...result, endedAt: new Date().toISOString()})
  let result: Result | undefined
  try {
    result = await buildInTurn(file, schedule, parse)
  } catch (error) {
    const problem = asProblem(error) ?? new Problem(messageOf(error), `This is a bug in ${cli}.`, exitCodes.fault)
    const project = unlessFails(() => scheduledProject(schedule))
    const files = project && trustedFiles(project)
    await tellOfRefusal(schedule.dir, files, problem)
    const message = redactor(readableConfig(files).secrets)(problem.message)
    note({outcome: 'not-started', exitCode: problem.exitCode, message})
    throw error
  }
  if (result) note(result)
  return result?.exitCode ?? exitCodes.done
}

/** Undefined if the schedule was removed while it waited. */
async function buildInTurn(file: string, schedule: Schedule, parse: BuildParser): Promise<Result | undefined> {
  const project = scheduledProject(schedule)
  process.chdir(project.dir)
  process.env.PWD = project.dir
  const {request, options} = await parse(schedule.flags)
  const {config} = loadConfig(trustedFiles(project), request.settings)
  requireCap(config)
  const {until} = config.limits
  const lastStart = until ? endOfNight(schedule, until, Date.now()) - lastMinuteMs : Number.POSITIVE_INFINITY
  if (Date.now() >= lastStart)
    throw tooLate(`It was due at ${schedule.time}, but the machine started it too late for ${until}.`)
  const hasTurn = await awaitTurn(schedule, () => !existsSync(file) || Date.now() >= lastStart)
  if (!existsSync(file)) return undefined
  if (!hasTurn) throw tooLate(`Its turn had not come by ${until}, since another project was still at work.`)

  const idle: Result = {outcome: 'idle', exitCode: exitCodes.done, message: 'There was nothing to do.'}
  const quiet = new QuietStart()
  try {
    const exitCode = await startBuild({...request, scheduled: quiet}, {...options, scheduled: true})
    return quiet.endedIdle ? idle : {outcome: 'ran', exitCode, message: quiet.end?.message ?? ''}
  } catch (error) {
    if (error instanceof NoWork) return idle
    throw error
  }
}

function tooLate(message: string): Problem {
  return new Problem(message, 'It starts again the next night.', exitCodes.capped)
}

/** Never a project in a folder above, which is all that may be left where this one was. */
export function scheduledProject({dir}: Schedule): Project {
  const project = existsSync(dir) ? findProject(dir) : undefined
  if (project && project.dir === canonical(dir)) return project
  throw new Problem(
    `There is no project in ${dir} any more.`,
    `Run \`${cli} schedule remove ${shellWord(dir)}\`. If it has moved, schedule it again from its new folder.`,
  )
}
