import {expect, test} from 'vitest'
import {endOfNight, refuseSecrets} from '../../src/model/night-rules'

const at = (day: number, hour: number, minute = 0) => new Date(2027, 0, day, hour, minute).getTime()

test.each([
  ['on time', at(5, 23, 30), at(6, 7)],
  ['after midnight', at(6, 2), at(6, 7)],
  ['on waking in the morning', at(6, 9), at(6, 7)],
  ['by hand, before it was ever due', at(4, 15), at(5, 7)],
])('a night that starts %s ends at the right seven', (_, now, end) => {
  expect(endOfNight({time: '23:30', addedAt: new Date(at(4, 12)).toISOString()}, '07:00', now)).toBe(end)
})

const check = (flags: string) => () =>
  refuseSecrets(flags.split(' '), {MY_TOKEN: 'hunter2hunter2'}, ['123456:bot-token'])

test.each([
  '-- --api-key abc',
  '-- --auth-token=abc',
  '-- -c provider.api_key=abc',
  '-- --header Authorization:abc',
  '-- --base https://me:pw@example.com',
  '-- -k sk-ant-0123456789abcdef',
  '--model=hunter2hunter2',
  '-- 123456:bot-token',
])('%s is taken for a secret', (flags) => expect(check(flags)).toThrow('stores no secret'))

test.each(['--max-tokens=5 -- --max-tokens 5', '--spec=api-key', '--branch=task-0123456789abcdefg', '-- --note token'])(
  '%s is none',
  (flags) => expect(check(flags)).not.toThrow(),
)
