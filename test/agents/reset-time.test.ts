import {afterEach, beforeEach, expect, test, vi} from 'vitest'
import {resetTimeIn} from '../../src/agents/reset-time'

// A Monday, 08:00 in New York.
const now = Date.parse('2026-02-02T13:00:00Z')

beforeEach(() => vi.stubEnv('TZ', 'America/New_York'))
afterEach(() => vi.unstubAllEnvs())

test.each([
  ['{"status":"rejected","resetsAt":1778565600,"rateLimitType":"five_hour"}', '2026-05-12T06:00:00Z'],
  ['Claude AI usage limit reached|1778565600', '2026-05-12T06:00:00Z'],
  ['{"type":"usage_limit_reached","resets_at":1778565600,"resets_in_seconds":13872}', '2026-05-12T06:00:00Z'],
  ['{\\"resets_at\\": 1778565600000}', '2026-05-12T06:00:00Z'],
  ['{"resets_in_seconds":90}', '2026-02-02T13:01:30Z'],
  ['429 {"retry-after":"3600"}', '2026-02-02T14:00:00Z'],
  ['Retry-After: Mon, 02 Feb 2026 15:00:07 GMT', '2026-02-02T15:00:07Z'],
  ['Your quota will reset after 8h44m7s.', '2026-02-02T21:44:07Z'],
  ['Your quota will reset after 1h0m0s.', '2026-02-02T14:00:00Z'],
  ['Suggested retry after 2s.', '2026-02-02T13:00:02Z'],
  ['Please try again in 1.5s. Visit the docs.', '2026-02-02T13:00:01.500Z'],
  ['Please try again in 250ms', '2026-02-02T13:00:00.250Z'],
  ['{"retryDelay": "34s"}', '2026-02-02T13:00:34Z'],
  ['The quota will reset at 02-03 11:58:07 UTC.', '2026-02-03T11:58:07Z'],
  ['2026-02-02T13:00:05Z ERROR 429: limit resets at 2026-02-02T18:30:00+02:00', '2026-02-02T16:30:00Z'],
])('exact: %s', (message, at) => {
  expect(resetTimeIn(message, now)).toEqual({at: Date.parse(at), exact: true})
})

test.each([
  ['5-hour limit reached ∙ resets 2am', '2026-02-03T07:00Z'],
  ["You've hit your 5-hour limit · resets 11:51am (UTC)", '2026-02-03T11:51Z'],
  ["You've hit your 5-hour limit · resets 1:51pm (UTC)", '2026-02-02T13:51Z'],
  ["You've hit your session limit · resets 3:50pm (Asia/Tokyo)", '2026-02-03T06:50Z'],
  ["You've hit your limit · resets Apr 23 at 4pm (America/Recife)", '2026-04-23T19:00Z'],
  ['Weekly limit reached · resets 10am (Asia/Seoul) · /upgrade to Max', '2026-02-03T01:00Z'],
  ["You're out of extra usage · resets Feb 4, 8pm (Europe/Budapest)", '2026-02-04T19:00Z'],
  ['resets Apr 4, 8pm (Europe/Budapest)', '2026-04-04T18:00Z'],
  ['resets 9pm (America/Argentina/Buenos_Aires)', '2026-02-03T00:00Z'],
  ['Upgrade to Pro (https://openai.com/pricing) or try again in 5 days 22 hours 11 minutes.', '2026-02-08T11:11Z'],
  ['or try again\nin 5 days 22\n  hours 11 minutes.', '2026-02-08T11:11Z'],
  ['You’ve hit your usage limit. Purchase more credits or try again at 2:51 PM.', '2026-02-02T19:51Z'],
  ['or try again at Jul 23rd, 2026 4:15 AM.', '2026-07-23T08:15Z'],
  ['Your usage limits will reset when your monthly cycle ends on 11/17/2026.', '2026-11-17T05:00Z'],
  ['Please try again in 58 hours.', '2026-02-04T23:00Z'],
  ['Please wait for your limit to reset on April 20, 2026 at 2:00 AM or switch to auto model', '2026-04-20T06:00Z'],
  ['Try again in an hour.', '2026-02-02T14:00Z'],
  ['Try again in two days.', '2026-02-04T13:00Z'],
  ['Limited until tomorrow at 9am', '2026-02-03T14:00Z'],
  ['Your limit resets Sunday 9am PST', '2026-02-08T17:00Z'],
  ['Your limit resets at midnight UTC', '2026-02-03T00:00Z'],
])('rounded: %s', (message, at) => {
  expect(resetTimeIn(message, now)).toEqual({at: Date.parse(at), exact: false})
})

test.each([
  '429 {"error":{"message":"This request would exceed your rate limit. Please try again later."}}',
  'exceeded retry limit, last status: 429 Too Many Requests, request id: 1778565600-12-25',
  "You've hit your 5-hour limit",
  "You've hit your org's monthly usage limit",
  'or wait for limits to reset (every 5h and every week.).',
  'You have exhausted your daily quota on this model.',
  '2026-02-02T13:00:05Z ERROR rate limit. Try again later.\n2026-02-02T13:00:06Z ERROR giving up',
  'Please try again. 2026-02-02T13:00:06Z ERROR giving up',
  'connection reset by peer after 30s',
  'Retry 3 of 10 failed with 529',
  'Claude AI usage limit reached|1760000400',
  'resets 8am',
  'resets 7:55am',
  'resets 9:50pm (Asia/Seoul)',
  'resets Dec 30 at 4pm',
  'monthly cycle ends on 11/17/2025.',
])('no time ahead: %s', (message) => {
  expect(resetTimeIn(message, now)).toBeUndefined()
})

test('the turn of the day and of the year', () => {
  const lateDecember = Date.parse('2026-12-31T00:03:00Z')
  expect(resetTimeIn('resets 11:59pm (UTC)', lateDecember)).toBeUndefined()
  expect(resetTimeIn('resets Jan 2 at 4pm (UTC)', lateDecember)?.at).toBe(Date.parse('2027-01-02T16:00Z'))
})
