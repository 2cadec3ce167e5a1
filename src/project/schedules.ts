import {rmSync} from 'node:fs'
import {basename, join} from 'node:path'
import * as z from 'zod'
import {timeOfDaySchema} from '../model/time-of-day'
import {listFolder, readRecord, writeWhole} from '../system/files'
import {digest, userStateFolder} from './locate'

const scheduleSchema = z.object({
  name: z.string().regex(/^[\w-]+$/),
  /** The project's folder. */
  dir: z.string(),
  time: timeOfDaySchema,
  /** What follows `build`. */
  flags: z.array(z.string()),
  env: z.record(z.string(), z.string()),
  scheduler: z.enum(['launchd', 'task-scheduler', 'systemd', 'cron']),
  /** Node and this program, as the scheduler starts them. */
  program: z.array(z.string()),
  addedAt: z.iso.datetime(),
})
/** One project's nightly build. */
export type Schedule = z.infer<typeof scheduleSchema>
export type SchedulerId = Schedule['scheduler']

const nightSchema = z.object({
  endedAt: z.iso.datetime(),
  outcome: z.enum(['ran', 'idle', 'not-started']),
  exitCode: z.number(),
  message: z.string(),
})
/** What came of one start by the scheduler. */
export type Night = z.infer<typeof nightSchema>

/** A project has one schedule, so its folder decides the name. */
export function scheduleName(dir: string): string {
  const words =
    basename(dir)
      .slice(0, 30)
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? []
  return ['ralph-wiggum', ...words, digest(dir)].join('-')
}

export function scheduleFile(name: string): string {
  return join(schedulesFolder(), `${name}.json`)
}

export function readSchedule(file: string): Schedule | undefined {
  return readRecord(file, scheduleSchema)
}

/** By time of day. */
export function allSchedules(): Schedule[] {
  return listFolder(schedulesFolder())
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => readSchedule(join(schedulesFolder(), name)) ?? [])
    .sort((a, b) => a.time.localeCompare(b.time))
}

export function scheduleText(schedule: Schedule): string {
  return `${JSON.stringify(schedule, null, 2)}\n`
}

export function saveSchedule(schedule: Schedule): void {
  writeWhole(scheduleFile(schedule.name), scheduleText(schedule), 0o600)
}

export function forgetSchedule(name: string): void {
  for (const file of [scheduleFile(name), nightFile(name)]) rmSync(file, {force: true})
}

export function lastNight(name: string): Night | undefined {
  return readRecord(nightFile(name), nightSchema)
}

export function noteNight(name: string, night: Night): void {
  writeWhole(nightFile(name), JSON.stringify(night), 0o600)
}

/** For `lock.ts`. A schedule's name stands for its night under way. */
export function scheduleLock(name: string): {treeState: string} {
  return {treeState: join(schedulesFolder(), 'locks', name)}
}

function nightFile(name: string): string {
  return join(schedulesFolder(), 'nights', `${name}.json`)
}

function schedulesFolder(): string {
  return join(userStateFolder(), 'schedules')
}
