import {afterEach, expect, test, vi} from 'vitest'
import {nextTimeOfDay} from '../../src/model/time-of-day'

afterEach(() => vi.unstubAllEnvs())

test.each([
  ['later today', '2026-06-01T06:59:59+02:00', '07:00', '2026-06-01T07:00+02:00'],
  ['after midnight', '2026-12-31T23:30+01:00', '7:00', '2027-01-01T07:00+01:00'],
  ['this very minute', '2026-06-01T07:00:00+02:00', '07:00', '2026-06-02T07:00+02:00'],
  ['after a short night', '2026-03-28T23:00+01:00', '07:00', '2026-03-29T07:00+02:00'],
  ['after a long night', '2026-10-24T23:00+02:00', '07:00', '2026-10-25T07:00+01:00'],
  ['in the hour that is left out', '2026-03-28T23:00+01:00', '02:30', '2026-03-29T03:30+02:00'],
  ['before the hour that comes twice', '2026-10-24T23:00+02:00', '02:30', '2026-10-25T02:30+02:00'],
  ['within the hour that comes twice', '2026-10-25T02:10+01:00', '02:30', '2026-10-25T02:30+01:00'],
])('a time %s', (_, now, time, expected) => {
  vi.stubEnv('TZ', 'Europe/Berlin')
  expect(new Date(nextTimeOfDay(time, Date.parse(now)))).toEqual(new Date(expected))
})
