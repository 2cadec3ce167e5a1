import * as z from 'zod'

const expected = 'expected a time of day on the 24-hour clock, such as "07:00"'

export const timeOfDaySchema = z.string({error: expected}).regex(/^([01]?\d|2[0-3]):[0-5]\d$/, expected)

/** When the machine's clock next reaches a time such as `07:00`. A minute that has begun is tomorrow's. */
export function nextTimeOfDay(time: string, now: number): number {
  const [hours, minutes] = time.split(':').map(Number)
  const today = new Date(now)
  // By the calendar, since a day on which the clocks change does not have 24 hours.
  const inDays = (days: number): number =>
    new Date(today.getFullYear(), today.getMonth(), today.getDate() + days, hours, minutes).getTime()
  const first = inDays(0)
  if (first > now) return first
  // When the clocks go back, an hour comes twice.
  const second = first + 3_600_000
  return second > now && new Date(second).getHours() === hours ? second : inDays(1)
}
