import * as z from 'zod'
import {type Allowance, fromEpochSeconds} from '../model/allowance'
import {maybe, parseObject} from './json-lines'

const window = maybe(z.object({used_percent: z.number(), window_minutes: z.number(), resets_at: maybe(z.number())}))

const tokenCount = z.object({
  payload: z.object({
    type: z.literal('token_count'),
    rate_limits: z.object({
      // Any other id is the separate allowance of one model.
      limit_id: z.literal('codex').nullish(),
      primary: window,
      secondary: window,
      credits: maybe(z.object({has_credits: z.boolean()})),
    }),
  }),
})

const hoursInAWeek = 7 * 24

/** What a line of the file in which Codex keeps a session says of the allowance. */
export function allowanceInSession(line: string): Allowance | undefined {
  const limits = line.includes('"rate_limits"') && tokenCount.safeParse(parseObject(line)).data?.payload.rate_limits
  if (!limits) return undefined
  const stated = [limits.primary, limits.secondary].filter((each) => each !== undefined)
  if (stated.length === 0) return undefined
  const windows = stated.map(({used_percent: usedPercent, window_minutes: minutes, resets_at: reset}) => {
    const hours = Math.round(minutes / 60)
    const span = hours === hoursInAWeek ? 'weekly' : `${hours}-hour`
    return {span, model: null, usedPercent, resetsAt: fromEpochSeconds(reset)}
  })
  // Codex does not say that it draws on credits, but with a window used up nothing else is left.
  const usedUp = stated.filter(({used_percent: used}) => used >= 100)
  const lastReset = Math.max(0, ...usedUp.map(({resets_at: reset = 0}) => reset))
  const isOverage = usedUp.length > 0 && limits.credits?.has_credits
  return {windows, overage: isOverage ? {resetsAt: fromEpochSeconds(lastReset)} : null}
}
