import {existsSync} from 'node:fs'
import {resolve} from 'node:path'
import {dueSpecs} from '../loops/plan/plan-scope'
import {refuseSecrets, requireCap, secretVariables} from '../model/night-rules'
import {asProblem, Problem, unlessFails} from '../model/problem'
import {cli, someOf} from '../model/text'
import {loadConfig} from '../project/config'
import {findProject, type Project, requireProject, trustedFiles} from '../project/locate'
import {liveHolder, withEditLock} from '../project/lock'
import {PlanStore} from '../project/plan-store'
import {
  allSchedules,
  forgetSchedule,
  lastNight,
  readSchedule,
  type Schedule,
  saveSchedule,
  scheduleFile,
  scheduleLock,
  scheduleName,
  scheduleText,
} from '../project/schedules'
import {requireIntakeCanWork} from '../run/intake'
import type {RunSettings} from '../run/session'
import {locateBranch} from '../run/sync-source'
import {chooseScheduler, schedulers} from '../schedulers/registry'
import type {Entry, EntryFile} from '../schedulers/scheduler'
import {variablesToCarry} from '../system/bare-environment'
import {childEnvironment} from '../system/child-environment'
import {Git} from '../system/git'
import {findProgram} from '../system/platform/find-program'
import {canonical} from '../system/platform/paths'
import type {ScheduleStatus} from '../ui/schedule-lines'
import {scheduledProject} from './night'
import type {BuildRequest} from './runs'

interface Asked {
  time: string
  flags: string[]
  request: RunSettings
  options: BuildRequest
  /** This program's own file. */
  script: string
}

/** Refuses what could never run, and changes nothing. */
export async function draftSchedule({time, flags, request, options, script}: Asked): Promise<Schedule> {
  const project = requireProject()
  const {config, secrets} = loadConfig(trustedFiles(project), request.settings)
  refuseSecrets(flags, process.env, secrets)
  requireCap(config)
  await requireBranches(project, options)
  requireIntakeCanWork(project, options)
  if (options.spec) dueSpecs(project, new PlanStore(trustedFiles(project)).plan, {spec: options.spec, force: false})
  return {
    name: scheduleName(project.dir),
    dir: project.dir,
    time: time.padStart(5, '0'),
    flags,
    env: variablesToCarry(process.env),
    scheduler: chooseScheduler().id,
    program: [lastingNode(), script],
    addedAt: new Date().toISOString(),
  }
}

async function requireBranches({repository}: Project, {branch, sync}: BuildRequest): Promise<void> {
  const git = repository && new Git(repository.root, childEnvironment())
  if (!git || !(await git.resolve('HEAD')))
    throw new Problem('A scheduled build works in a worktree, which needs git and a commit.', 'Make a first commit.')
  if (branch !== undefined && (await git.ask(['check-ref-format', '--branch', branch])) !== branch)
    throw new Problem(`"${branch}" is not a valid branch name.`, 'Choose another, such as ralph/night.')
  if (sync !== undefined) await locateBranch(git, sync)
}

/** A link on the PATH, such as Homebrew's, outlives an upgrade. fnm's does not outlive the shell. */
function lastingNode(): string {
  const link = findProgram('node')
  const lasts = link && !link.includes('fnm_multishells') && canonical(link) === canonical(process.execPath)
  return lasts ? link : process.execPath
}

function entryOf({name, time, program}: Schedule): Entry {
  const command = [...program, 'schedule', 'run', scheduleFile(name)]
  const broken = command.find((word) => /\p{Cc}/u.test(word))
  if (broken)
    throw new Problem(
      `No scheduler takes a path with a control character: ${JSON.stringify(broken)}`,
      'Rename that folder.',
    )
  return {name, time, command}
}

export function filesOf(schedule: Schedule): EntryFile[] {
  const own = {place: scheduleFile(schedule.name), text: scheduleText(schedule)}
  return [...schedulers[schedule.scheduler].filesFor(entryOf(schedule)), own]
}

export function secretsLeftOut({env}: Schedule): string[] {
  const names = secretVariables(process.env).filter((name) => !(name in env))
  if (names.length === 0) return []
  return [
    `A schedule stores no secret, so the night will not have ${someOf(names)}. The agent, gh and Telegram need a login of their own.`,
  ]
}

/** If the scheduler refuses, what was there before stays. */
export function installSchedule(schedule: Schedule): {replaced?: Schedule; warnings: string[]} {
  const {name} = schedule
  const scheduler = schedulers[schedule.scheduler]
  const entry = entryOf(schedule)
  return oneAtATime(() => {
    const replaced = readSchedule(scheduleFile(name))
    saveSchedule(schedule)
    try {
      scheduler.install(entry)
    } catch (error) {
      unlessFails(() =>
        replaced?.scheduler === scheduler.id ? scheduler.install(entryOf(replaced)) : scheduler.remove(name),
      )
      if (replaced) saveSchedule(replaced)
      else forgetSchedule(name)
      throw error
    }
    if (replaced && replaced.scheduler !== scheduler.id) schedulers[replaced.scheduler].remove(name)
    const gone = allSchedules().flatMap((other) => troubleFrom(() => scheduledProject(other)) ?? [])
    return {replaced, warnings: [...scheduler.warnings(), ...gone]}
  })
}

/** `dir` need not exist any more. Without it, the project is the one here. */
export function removeSchedule(dir: string | undefined): Schedule {
  const asked = resolve(dir ?? requireProject().dir)
  const all = allSchedules()
  const scheduleIn = (folder: string | undefined): Schedule | undefined => all.find((each) => each.dir === folder)
  const schedule = scheduleIn(asked) ?? scheduleIn(unlessFails(() => findProject(asked)?.dir))
  if (!schedule) throw new Problem(`${asked} has no schedule.`, `\`${cli} schedule list\` shows those that there are.`)
  oneAtATime(() => {
    schedulers[schedule.scheduler].remove(schedule.name)
    forgetSchedule(schedule.name)
  })
  return schedule
}

/** All schedules may share one crontab. */
function oneAtATime<Result>(change: () => Result): Result {
  return withEditLock(scheduleLock('edit'), change)
}

export function listSchedules(): ScheduleStatus[] {
  const turn = liveHolder(scheduleLock('turn'))
  return allSchedules().map((schedule) => {
    const {name, dir, time, flags, scheduler} = schedule
    const night = liveHolder(scheduleLock(name))
    const underWay = night?.pid === turn?.pid ? 'running' : 'waiting'
    return {
      name,
      dir,
      time,
      flags,
      scheduler,
      state: night ? underWay : 'scheduled',
      trouble: troubleFrom(() => requireStartable(schedule)) ?? null,
      lastNight: lastNight(name) ?? null,
    }
  })
}

function requireStartable(schedule: Schedule): void {
  scheduledProject(schedule)
  const missing = schedule.program.find((file) => !existsSync(file))
  if (missing) throw new Problem(`${missing} is gone, so nothing starts.`, 'Add the schedule again.')
  if (!schedulers[schedule.scheduler].has(schedule.name))
    throw new Problem(`Its entry in ${schedule.scheduler} is gone or turned off.`, 'Add the schedule again.')
}

function troubleFrom(check: () => unknown): string | undefined {
  try {
    check()
    return undefined
  } catch (error) {
    const problem = asProblem(error)
    if (!problem) throw error
    return `${problem.message} ${problem.nextStep}`
  }
}
