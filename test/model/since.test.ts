import {expect, test} from 'vitest'
import {parseSince} from '../../src/model/since'

const now = Date.UTC(2027, 0, 31)
const day = 86_400_000

test.each([
  ['30d', now - 30 * day],
  [' 2 weeks', now - 14 * day],
  ['1w12h', now - 7.5 * day],
  ['99999999999d', 0],
  ['2026-12-01', new Date(2026, 11, 1).getTime()],
])('reads %s', (text, time) => expect(parseSince(text, now)).toBe(time))

test.each(['', '30', '-3d', '1 month', '2026-02-30', '2026-13-01', '2026-12'])('refuses "%s"', (text) => {
  expect(() => parseSince(text, now)).toThrow('--since cannot read')
})
