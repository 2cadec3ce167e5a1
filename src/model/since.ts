import {durationSchema} from './duration'
import {Problem} from './problem'

/** The time that `--since` names: a span before `now`, or the local start of a day. */
export function parseSince(text: string, now: number): number {
  const typed = text.trim()
  const inDays = typed.replace(/(\d+(?:\.\d+)?) ?w(?:eeks?)?/i, (_, weeks: string) => `${Number(weeks) * 7}d`)
  const span = durationSchema.safeParse(inDays).data
  if (span !== undefined) return Math.max(0, now - span)
  const day = new Date(`${typed}T00:00`)
  // Date would take 30 February for a day in March.
  if (/^\d{4}-\d\d-\d\d$/.test(typed) && day.getDate() === Number(typed.slice(-2))) return day.getTime()
  throw new Problem(
    `--since cannot read "${text}".`,
    'Give it a span such as 12h, 30d or 2w, or a day such as 2026-12-01.',
  )
}
