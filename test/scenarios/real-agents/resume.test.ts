import {expect, test} from 'vitest'
import {pins} from '../../../scripts/agent-pins.js'
import {needBwrap} from '../../support/bwrap'
import {jsonLines, plannedProject} from '../../support/scratch'
import {needProgram, runWithAgent} from './harness'

// The model speaks only once the request holds a tool's result. To a session that has lost it, it answers with `sh`.
const forgot = 'touch forgot.txt'
const verdict = {when: 'Your last message had no marker', sh: forgot}
const noMarker = 'I have written the file.'

test.for(Object.keys(pins))(
  'the real %s is resumed after an outage and again for its verdict, and each request counts once',
  async (agent, context) => {
    needProgram(agent, context)
    const scratch = plannedProject(['a'], {limits: {attemptsPerTask: 1}})
    const error = {status: 400, message: 'The shard has wandered off', afterTool: true}
    const turns = [
      verdict,
      {when: 'an outage interrupted you', sh: forgot, say: noMarker},
      {when: 'Build a', sh: 'echo work >> a.txt', error},
    ]
    const build = await runWithAgent(scratch, agent, ['build', '--json'], turns)
    expect(build.exitCode, build.all).toBe(0)
    const events = jsonLines(build.stdout)
    const attempts = events.filter(({type}) => type === 'attempt-ended')
    expect(attempts, build.all).toMatchObject([
      {outcome: 'errored', sessionId: expect.any(String)},
      {outcome: 'verified', sessionId: attempts[0].sessionId},
    ])
    expect([scratch.sh('git show HEAD:a.txt'), scratch.has('forgot.txt')]).toEqual(['work', false])
    const requests = scratch.read('../answered.txt').length
    expect(events.at(-1).usage).toMatchObject({inputTokens: 300 * requests, outputTokens: 50 * requests})
  },
)

test("the real claude is resumed inside bubblewrap, with the user's arguments", async (context) => {
  needBwrap(context)
  needProgram('claude', context)
  const agents = {build: {args: ['--append-system-prompt', 'Be brief']}}
  const scratch = plannedProject(['a'], {agents, limits: {attemptsPerTask: 1}})
  const turns = [verdict, {when: 'Build a', sh: 'touch a.txt', say: noMarker}]
  const build = await runWithAgent(scratch, 'claude', ['build', '--sandbox', 'bwrap'], turns)
  expect(build.exitCode, build.all).toBe(0)
  expect([scratch.has('a.txt'), scratch.has('forgot.txt')]).toEqual([true, false])
  expect(build.all).not.toContain('could not be resumed')
})

test('the real claude, told to keep no session, gets a fresh attempt for free', async (context) => {
  needProgram('claude', context)
  const agents = {build: {args: ['--no-session-persistence']}}
  const scratch = plannedProject(['a'], {agents, limits: {attemptsPerTask: 1}})
  const turns = [
    {when: 'The last try failed', sh: 'touch b.txt'},
    {when: 'Build a', sh: 'touch a.txt', say: noMarker},
  ]
  const build = await runWithAgent(scratch, 'claude', ['build'], turns)
  expect(build.exitCode, build.all).toBe(0)
  expect(build.all).toContain('could not be resumed')
})
