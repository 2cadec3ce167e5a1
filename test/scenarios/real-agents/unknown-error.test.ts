import {expect, test} from 'vitest'
import {pins} from '../../../scripts/agent-pins.js'
import {jsonLines, plannedProject} from '../../support/scratch'
import {needProgram, runWithAgent} from './harness'

const error = {status: 400, message: 'The marmalade shard has wandered off'}

test.for(Object.keys(pins))(
  'the real %s meets an error that nobody has seen, and spends no try',
  async (agent, context) => {
    needProgram(agent, context)
    const scratch = plannedProject(['a'], {limits: {attemptsPerTask: 1}})
    const build = await runWithAgent(scratch, agent, ['build', '--json'], [{when: 'Build a', sh: 'touch a.txt', error}])
    expect(build.exitCode, build.all).toBe(0)
    expect(jsonLines(build.stdout).filter(({type}) => type === 'attempt-ended')).toMatchObject([
      {outcome: 'errored', reason: expect.stringContaining(error.message)},
      {outcome: 'verified'},
    ])
    expect(scratch.log()).toEqual(['start', 'feat: build a'])
    expect(scratch.tasks().a.retryCount ?? 0).toBe(0)
  },
)

test('the real claude answers a probe, so an error that only one task meets fails that task alone', async (context) => {
  needProgram('claude', context)
  const scratch = plannedProject(['a', 'b'], {limits: {attemptsPerTask: 1}})
  const turns = [
    {when: '# Task b', sh: 'touch b.txt'},
    {when: '# Task a', sh: ':', error: {...error, always: true}},
  ]
  const build = await runWithAgent(scratch, 'claude', ['build'], turns)
  expect(scratch.statuses(), build.all).toEqual(['failed', 'completed'])
  expect(scratch.tasks().a.blockedReason).toMatch(/marmalade.*answers a test prompt/)
})
