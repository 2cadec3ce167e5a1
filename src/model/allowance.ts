import * as z from 'zod'
import {formatLocalTime} from './duration'

const resetsAt = z.string().nullable()

const windowSchema = z.object({
  /** `weekly`, or a length such as `5-hour`. */
  span: z.string(),
  /** The one family of models that it counts, if it is not all of them. */
  model: z.string().nullable(),
  usedPercent: z.number(),
  resetsAt,
})
export type AllowanceWindow = z.infer<typeof windowSchema>

/** What an agent has said of its subscription. */
const allowanceSchema = z.object({
  windows: z.array(windowSchema),
  /** Set while it is on paid extra usage, which lasts until the window that is used up resets. */
  overage: z.object({resetsAt}).nullable(),
})
export type Allowance = z.infer<typeof allowanceSchema>

export const agentAllowanceSchema = z.object({agent: z.string(), ...allowanceSchema.shape})
export type AgentAllowance = z.infer<typeof agentAllowanceSchema>

export function fromEpochSeconds(seconds: number | undefined): string | null {
  return seconds ? new Date(seconds * 1000).toJSON() : null
}

/** A report may name only some of the windows, so the others stay as they were. */
export function withReport(known: Allowance | undefined, report: Allowance): Allowance {
  const windows = [...(known?.windows ?? []), ...report.windows]
  return {...report, windows: [...new Map(windows.map((window) => [nameOfWindow(window), window])).values()]}
}

/** Without what has reset by `now`. What has no stated reset stays only with `keepsUndated`. */
export function asOf<Known extends Allowance>(known: Known, now: number, keepsUndated = true): Known {
  const lasts = ({resetsAt}: {resetsAt: string | null}): boolean =>
    resetsAt === null ? keepsUndated : Date.parse(resetsAt) > now
  const {windows, overage} = known
  return {...known, windows: windows.filter(lasts), overage: overage && lasts(overage) ? overage : null}
}

export function saysAnything({windows, overage}: Allowance): boolean {
  return windows.length > 0 || overage !== null
}

/** A runner that names no model may be using any. */
export function weeklyWindows({windows}: Allowance, model: string | undefined): AllowanceWindow[] {
  const counts = ({model: family}: AllowanceWindow): boolean =>
    !family || !model || model.toLowerCase().includes(family)
  return windows.filter((window) => window.span === 'weekly' && counts(window))
}

export function nameOfWindow({span, model}: AllowanceWindow): string {
  return model ? `${span} ${model}` : span
}

export function formatShare({usedPercent}: AllowanceWindow): string {
  return `${Math.floor(usedPercent)}%`
}

/** One line, with the weekly windows first. */
export function describeAllowance({agent, windows, overage}: AgentAllowance): string {
  const parts = windows
    .toSorted((a, b) => Number(b.span === 'weekly') - Number(a.span === 'weekly'))
    .map((window) => {
      const shown = window.span === 'weekly' && window.resetsAt
      const reset = shown ? ` (resets ${formatLocalTime(Date.parse(shown))})` : ''
      return `${formatShare(window)} of the ${nameOfWindow(window)} allowance used${reset}`
    })
  return `${agent}: ${[...(overage ? ['on paid extra usage'] : []), ...parts].join(' · ')}`
}
