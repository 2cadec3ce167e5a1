import * as z from 'zod'
import {type Allowance, type AllowanceWindow, fromEpochSeconds} from '../model/allowance'
import {maybe} from './json-lines'

/** `utilization` is a fraction. */
const figures = z.object({utilization: maybe(z.number()), resetsAt: maybe(z.number())})

/** The figures at its top are those of `rateLimitType`, and have a `utilization` only once Claude Code warns. */
export const limitInfo = z.object({
  status: z.string(),
  rateLimitType: maybe(z.string()),
  ...figures.shape,
  isUsingOverage: maybe(z.boolean()),
  /** Older releases have none. */
  unifiedWindows: maybe(z.record(z.string(), maybe(figures))),
})

const windowKinds = new Map<string, Pick<AllowanceWindow, 'span' | 'model'>>([
  ['five_hour', {span: '5-hour', model: null}],
  ['seven_day', {span: 'weekly', model: null}],
  ['seven_day_opus', {span: 'weekly', model: 'opus'}],
  ['seven_day_sonnet', {span: 'weekly', model: 'sonnet'}],
])

export function allowanceOf(limit: z.infer<typeof limitInfo>): Allowance {
  const stated = [[limit.rateLimitType ?? '', limit] as const, ...Object.entries(limit.unifiedWindows ?? {})]
  const windows = stated.flatMap(([type, {utilization, resetsAt} = {}]) => {
    const kind = windowKinds.get(type)
    if (!kind || utilization === undefined) return []
    return {...kind, usedPercent: Math.round(utilization * 10_000) / 100, resetsAt: fromEpochSeconds(resetsAt)}
  })
  return {windows, overage: limit.isUsingOverage ? {resetsAt: fromEpochSeconds(limit.resetsAt)} : null}
}
