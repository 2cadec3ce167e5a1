import {TZDate, tzOffset} from '@date-fns/tz'
import {casual, type ParsedResult} from 'chrono-node/en'
import type {Reset} from '../model/limit-wait'

const second = 1000
const minute = 60 * second
const hour = 60 * minute
const day = 24 * hour
const units: Record<string, number> = {ms: 1, s: second, m: minute, h: hour, d: day, w: 7 * day}

// Only what follows such words is read, which keeps out status codes, ids and log timestamps.
const cue =
  /(?:\b|_)(?:resets?|resetting|renews?|refresh(?:es)?|resumes?|again|retry|wait|until|back|available|access|ends|expires)(?![a-z])/gi
const filler =
  /^(?:[\s:"'=~(-]|(?:at|on|in|after|for|by|the|this|about|around|approximately|another|time|date)(?![a-z]))*/i
const epoch = /(?:\||reset[a-z_-]*(?: at)?[\s"':=]*)(\d{13}|\d{10})(?!\w)/i
const secondsField = /(?:retry[_-]?after(?:_seconds)?|resets?_(?:in|after)_seconds)["']?\s*[:=]\s*["']?(\d+)(?![\w:-])/i
const durationPart =
  /(\d+(?:\.\d+)?) ?(ms|milliseconds?|s|sec(?:ond)?s?|m|min(?:ute)?s?|h|h(?:ou)?rs?|d|days?|w|weeks?)(?![a-z])(?:[\s,]|and\b)*/giy

/** When a limit ends, going by an agent's error message. Undefined if it names no time, or one that has passed. */
export function resetTimeIn(message: string, now: number): Reset | undefined {
  const text = normalise(message)
  const found = fromFields(text, now) ?? fromProse(text, now)
  return found && found.at > now ? found : undefined
}

/** Unwraps lines, and JSON that was quoted inside JSON. */
function normalise(message: string): string {
  return message
    .replace(/\\+n/g, ' ')
    .replace(/\\/g, '')
    .replace(/\s+/g, ' ')
    .replace(/retry_?delay/gi, 'retry')
}

function fromFields(text: string, now: number): Reset | undefined {
  const stamp = epoch.exec(text)?.[1]
  if (stamp) return {at: Number(stamp) * (stamp.length === 10 ? second : 1), exact: true}
  const seconds = secondsField.exec(text)?.[1]
  return seconds ? {at: now + Number(seconds) * second, exact: true} : undefined
}

function fromProse(text: string, now: number): Reset | undefined {
  for (const match of text.matchAll(cue)) {
    const rest = text.slice(match.index + match[0].length).slice(0, 120)
    const phrase = rest.replace(filler, '')
    const found = fromDuration(phrase, now) ?? fromCalendar(rest, rest.length - phrase.length, now)
    if (found) return found
  }
  return undefined
}

/** Not left to chrono, which reads neither `8h44m7s` nor `1.5s`. */
function fromDuration(phrase: string, now: number): Reset | undefined {
  const parts = [...phrase.matchAll(durationPart)].map(([, count, name = '']) => ({
    count: Number(count),
    unit: units[/^(ms|milli)/i.test(name) ? 'ms' : name.charAt(0).toLowerCase()] ?? 0,
  }))
  if (parts.length === 0) return undefined
  const length = parts.reduce((sum, {count, unit}) => sum + count * unit, 0)
  return {at: now + Math.ceil(length), exact: parts.some(({unit}) => unit <= second)}
}

/** A date or time that begins no later than `startsBy`, so that it belongs to the cue before it. */
function fromCalendar(rest: string, startsBy: number, now: number): Reset | undefined {
  // chrono reads 12/25 but not 12-25.
  const text = rest.replace(/(?<![\d-])(\d\d)-(\d\d)(?= \d\d?:)/, '$1/$2')
  const named = ianaZoneIn(text)
  const parse = (timezone: number): ParsedResult | undefined =>
    casual.parse(text, {instant: new Date(now), timezone})[0]
  const result = parse(offsetAt(now, named))
  if (!result || result.index > startsBy) return undefined
  if (result.tags().has('result/relativeDate')) {
    return {at: result.date().getTime(), exact: /second/i.test(result.text)}
  }

  const {start} = result
  if (!start.isCertain('hour') && !start.isCertain('day') && !start.isCertain('weekday')) return undefined
  const offset = named || !start.isCertain('timezoneOffset') ? null : start.get('timezoneOffset')
  const zone = offset === null ? named : offset
  const at = occurrence(start, zone, now)
  return {at, exact: /\d:\d\d:\d\d/.test(result.text)}
}

/** An IANA name, minutes east of UTC, or undefined for this machine's zone. */
type Zone = string | number | undefined

/** Fills in what the message left out: the year, or the whole date. */
function occurrence(start: ParsedResult['start'], zone: Zone, now: number): number {
  const field = (name: 'year' | 'month' | 'day'): number => start.get(name) ?? 0
  const clock = (['hour', 'minute', 'second'] as const).map((name) =>
    start.isCertain('hour') ? (start.get(name) ?? 0) : 0,
  )
  const on = (year: number, month: number, date: number): number => instant([year, month, date, ...clock], zone)
  const today = new Date(now + offsetAt(now, zone) * minute)
  const year = today.getUTCFullYear()

  if (start.isCertain('year')) return on(field('year'), field('month') - 1, field('day'))
  if (start.isCertain('day')) {
    // The nearest year: "Jan 2" in December is ahead, and "Dec 30" in January has passed.
    const times = [year - 1, year, year + 1].map((each) => on(each, field('month') - 1, field('day')))
    return times.reduce((best, time) => (Math.abs(time - now) < Math.abs(best - now) ? time : best))
  }
  const weekly = start.isCertain('weekday')
  const first = today.getUTCDate() + (weekly ? (start.get('weekday') ?? 0) - today.getUTCDay() : 0)
  const times = [-1, 0, 1].map((step) => on(year, today.getUTCMonth(), first + step * (weekly ? 7 : 1)))
  // Agents go on showing an hour for a while after it has passed. That must not cost a day's wait.
  return times.find((time) => time > now - hour) ?? now
}

function instant([year = 0, month = 0, date = 1, h = 0, m = 0, s = 0]: number[], zone: Zone): number {
  if (zone === undefined) return new Date(year, month, date, h, m, s).getTime()
  if (typeof zone === 'number') return Date.UTC(year, month, date, h, m, s) - zone * minute
  return new TZDate(year, month, date, h, m, s, zone).getTime()
}

function offsetAt(time: number, zone: Zone): number {
  if (zone === undefined) return -new Date(time).getTimezoneOffset()
  return typeof zone === 'number' ? zone : tzOffset(zone, new Date(time))
}

function ianaZoneIn(text: string): string | undefined {
  return text.match(/\b[A-Z][A-Za-z]+(?:\/[A-Z][\w+-]+)+/g)?.find((timeZone) => {
    try {
      return Boolean(new Intl.DateTimeFormat('en', {timeZone}))
    } catch {
      return false
    }
  })
}
