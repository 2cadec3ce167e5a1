import {formatLocalTime} from '../model/duration'
import {shellWord} from '../model/text'
import type {Night, Schedule} from '../project/schedules'
import type {EntryFile} from '../schedulers/scheduler'
import {type Line, toned} from './print'

export interface ScheduleStatus extends Pick<Schedule, 'name' | 'dir' | 'time' | 'flags' | 'scheduler'> {
  state: 'scheduled' | 'waiting' | 'running'
  /** Why it will not start, and what to do. */
  trouble: string | null
  lastNight: Night | null
}

const stateWords = {scheduled: '', waiting: ', waiting for its turn', running: ', running now'}
const indent = ' '.repeat(7)

export function scheduleListLines(schedules: readonly ScheduleStatus[]): Line[] {
  if (schedules.length === 0) return ['Nothing is scheduled.']
  return schedules.flatMap(({time, dir, flags, scheduler, state, trouble, lastNight}) => [
    [toned('strong', `${time}  ${dir}`), toned('faint', `  (${scheduler}${stateWords[state]})`)],
    indent + buildWords(flags),
    ...(lastNight ? [nightLine(lastNight)] : []),
    ...(trouble ? [toned('bad', indent + trouble)] : []),
  ])
}

function nightLine({endedAt, outcome, message}: Night): Line {
  const start = `${indent}Last night (${formatLocalTime(Date.parse(endedAt))}): `
  const [first = ''] = message.split('\n')
  return outcome === 'not-started' ? toned('bad', `${start}It did not start. ${first}`) : start + first
}

export function addedLines({time, dir, flags, scheduler}: Schedule, replaced: Schedule | undefined): Line[] {
  return [
    toned('good', `Every day at ${time}, ${scheduler} starts this in ${dir}:`),
    `  ${buildWords(flags)}`,
    ...(replaced ? [`It replaces the schedule for ${replaced.time}.`] : []),
  ]
}

export function entryFileLines({time, flags}: Schedule, files: readonly EntryFile[]): Line[] {
  return [
    `This would start \`${buildWords(flags)}\` every day at ${time}. Nothing is installed.`,
    ...files.flatMap(({place, text}) => ['', toned('strong', `${place}:`), text.trimEnd()]),
  ]
}

function buildWords(flags: readonly string[]): string {
  return ['build', ...flags].map(shellWord).join(' ')
}
