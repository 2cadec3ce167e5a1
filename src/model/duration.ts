import parseDuration from 'parse-duration'
import * as z from 'zod'

// The library alone would also accept `1h foo`, `-5m`, and `30` as milliseconds.
const durationPattern = /^(\d+(\.\d+)? ?(ms|s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?) ?)+$/i
const expected = 'expected a duration with a unit, such as "90s", "20m" or "1h30m"'

/** Reads text such as `1h30m` as milliseconds. */
export const durationSchema = z
  .string({error: expected})
  .regex(durationPattern, expected)
  .transform((text) => parseDuration(text) ?? 0)

export function formatDuration(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000))
  if (seconds < 60) return ms > 0 && ms < 950 ? `${Math.max(0.1, ms / 1000).toFixed(1)}s` : `${seconds}s`
  const minutes = Math.floor(seconds / 60)
  return minutes < 60 ? `${minutes}m ${seconds % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`
}

/** In the machine's zone, with the day if it is not today. */
export function formatLocalTime(time: number, now: number = Date.now()): string {
  // Not Intl, which is slow, and a countdown asks all night.
  const date = new Date(time)
  const [weekday, month] = date.toDateString().split(' ')
  const isToday = date.toDateString() === new Date(now).toDateString()
  return (isToday ? '' : `${weekday} ${date.getDate()} ${month}, `) + date.toTimeString().slice(0, 5)
}
