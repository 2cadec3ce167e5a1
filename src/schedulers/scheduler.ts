import {spawnSync} from 'node:child_process'
import {Problem} from '../model/problem'
import {exitCodes} from '../model/run-end'
import {oneLine} from '../model/text'
import type {SchedulerId} from '../project/schedules'
import {findProgram} from '../system/platform/find-program'

/** All that a scheduler is told. The project, the flags and the environment stay in the schedule's own file. */
export interface Entry {
  /** Only ASCII letters, digits and dashes, so that no format has to quote it. */
  name: string
  /** Such as `07:05`. */
  time: string
  /** A program's full path, and its arguments. */
  command: readonly string[]
}

export interface EntryFile {
  /** A path, or what else holds the text. */
  place: string
  text: string
}

/** One of the system's own ways to start a command each day. */
export interface Scheduler {
  id: SchedulerId
  /** The variables that it gives a job by itself. */
  provides: readonly string[]
  isUsable(): boolean
  /** What `install` installs. It changes nothing. */
  filesFor(entry: Entry): EntryFile[]
  /** Replaces an entry of the same name. */
  install(entry: Entry): void
  has(name: string): boolean
  /** Passes over an entry that is already gone. */
  remove(name: string): void
  /** What may keep an entry from starting, and what to do about it. */
  warnings(): string[]
}

export interface Answer {
  ok: boolean
  stdout: Buffer
  complaint: string
}

/** Runs a scheduler's own program, in English, since one of its complaints has to be recognised. */
export function ask(program: string, args: readonly string[], input?: Buffer): Answer {
  const path = findProgram(program)
  if (!path) return {ok: false, stdout: Buffer.alloc(0), complaint: 'It is not installed.'}
  const env = {...process.env, LC_ALL: 'C'}
  const {status, stdout, stderr, error} = spawnSync(path, args, {input, env, timeout: 60_000})
  return {ok: status === 0, stdout, complaint: oneLine(String(stderr ?? '')) || error?.message || `exit code ${status}`}
}

/** Like `ask`, for a step that has to succeed. */
export function tell(program: string, args: readonly string[], input?: Buffer): void {
  const answer = ask(program, args, input)
  if (!answer.ok) throw failureOf(program, args, answer)
}

export function failureOf(program: string, args: readonly string[], {complaint}: Answer): Problem {
  const message = `\`${[program, ...args].join(' ')}\` failed: ${complaint}`
  return new Problem(message, 'Mend that, then run the command again.', exitCodes.fault)
}

export function clockOf({time}: Entry): {hour: number; minute: number} {
  const [hour = 0, minute = 0] = time.split(':').map(Number)
  return {hour, minute}
}

export function xmlText(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
}
