import {expect, test} from 'vitest'
import {plannedProject} from '../../support/scratch'
import {needProgram, runWithAgent} from './harness'

const inHours = (hours: number) => Math.floor(Date.now() / 1000) + hours * 3600
const prefixed = (prefix: string, headers: object) =>
  Object.fromEntries(Object.entries(headers).map(([name, value]) => [prefix + name, String(value)]))

/** What each provider's replies say of a subscription whose two windows are this full. */
const headersOf = {
  claude: (short: number, weekly: number) =>
    prefixed('anthropic-ratelimit-unified-', {
      status: short < 100 ? 'allowed' : 'rejected',
      'overage-status': 'allowed',
      'representative-claim': 'five_hour',
      reset: inHours(2),
      '5h-utilization': short / 100,
      '5h-reset': inHours(2),
      '7d-utilization': weekly / 100,
      '7d-reset': inHours(72),
    }),
  codex: (short: number, weekly: number) =>
    prefixed('x-codex-', {
      'primary-used-percent': short,
      'primary-window-minutes': 300,
      'primary-reset-at': inHours(2),
      'secondary-used-percent': weekly,
      'secondary-window-minutes': 10_080,
      'secondary-reset-at': inHours(72),
      'credits-has-credits': true,
      'credits-unlimited': false,
    }),
}

test.for([
  ['claude', '--max-quota=30', 20, 'max-quota'],
  ['codex', '--max-quota=30', 20, 'max-quota'],
  ['claude', '--no-overage', 100, 'usage-limit'],
  ['codex', '--no-overage', 100, 'usage-limit'],
] as const)(
  'the real %s finishes its task and is then held by %s',
  async ([agent, flag, short, endReason], context) => {
    needProgram(agent, context)
    const scratch = plannedProject(['a', 'b'], {limits: {maxWait: '1h'}})
    const turns = [{when: 'Build a', sh: 'touch a.txt', subscription: headersOf[agent](short, 31)}]
    const build = await runWithAgent(scratch, agent, ['build', flag], turns)
    expect(scratch.statuses(), build.all).toEqual(['completed', 'pending'])
    const windows = [
      {span: '5-hour', usedPercent: short},
      {span: 'weekly', usedPercent: 31},
    ]
    expect(await scratch.status()).toMatchObject({
      run: {endReason},
      allowances: [{agent, windows}],
      costIsEstimate: agent === 'claude',
    })
  },
)
