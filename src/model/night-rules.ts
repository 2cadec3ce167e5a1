import type {Config} from './config'
import {Problem} from './problem'
import {nextTimeOfDay} from './time-of-day'

export function requireCap({limits}: Config): void {
  const {until, maxTime, maxCostUsd, maxTokens, maxIterations, maxQuota} = limits
  if ([until, maxTime, maxCostUsd, maxTokens, maxIterations, maxQuota].some(Boolean)) return
  throw new Problem(
    'A scheduled build needs a cap, since nobody is there to stop it.',
    'Give it one after --, such as `-- --until 07:00` or `-- --max-time 6h`, or set one under "limits" in config.json.',
  )
}

const secretName = /(^|[-_.])(api[-_]?key|key|token|secret|password|passwd|authorization)(?=$|[=:])/i
const secretForm = /\b(sk-[\w-]{16}|gh[pousr]_\w{20}|github_pat_|AKIA[A-Z\d]{16}|Bearer \S)|:\/\/[^/\s:]*:[^/\s]+@/

/** A schedule's flags are stored, listed and quoted on the phone. */
export function refuseSecrets(flags: readonly string[], env: NodeJS.ProcessEnv, known: readonly string[]): void {
  const secrets = [...known, ...secretVariables(env).map((name) => env[name] ?? '')].filter(({length}) => length >= 8)
  const holdsOne = (word: string): boolean => secretForm.test(word) || secrets.some((secret) => word.includes(secret))
  // No flag of ours takes a secret, though a spec may be called api-key.
  const agentArgs = flags.includes('--') ? flags.slice(flags.indexOf('--')) : []
  const namesOne = (word: string): boolean => /^-|[=:]/.test(word) && secretName.test(word)
  if (!flags.some(holdsOne) && !agentArgs.some(namesOne)) return
  throw new Problem(
    'The flags seem to hold a key or a password, and a schedule stores no secret.',
    'Log the agent in, or move its arguments to agents.build.args in .ralph-wiggum/config.local.json.',
  )
}

export function secretVariables(env: NodeJS.ProcessEnv): string[] {
  return Object.keys(env).filter((name) => env[name] && secretName.test(name))
}

/**
 * When the night that is starting now is over. It counts from when the start was due, so that a machine which wakes at
 * nine does not work until seven the next day. A start before the first one was due is a trial, and counts from now.
 */
export function endOfNight({time, addedAt}: {time: string; addedAt: string}, until: string, now: number): number {
  const due = new Date(nextTimeOfDay(time, now))
  due.setDate(due.getDate() - 1)
  return nextTimeOfDay(until, due.getTime() >= Date.parse(addedAt) ? due.getTime() : now)
}
