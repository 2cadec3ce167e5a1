import {expect, test} from 'vitest'
import {jsonLines, plannedProject} from '../../support/scratch'
import {needProgram, runWithAgent} from './harness'

const job = {description: 'Help', prompt: 'The delegated job'}
const delegations = {
  opencode: {name: 'task', input: {...job, subagent_type: 'general'}},
  'opencode-v2': {name: 'subagent', input: {...job, agent: 'general'}},
}

test.for(Object.keys(delegations))("the tokens of the real %s's subagent are counted", async (agent, context) => {
  needProgram(agent, context)
  const build = await runWithAgent(
    plannedProject(['a']),
    agent,
    ['build', '--json'],
    [
      // Long enough for the export of its session to overflow a pipe.
      {when: job.prompt, sh: `echo work > a.txt # ${'x'.repeat(100_000)}`},
      {when: 'Build a', sh: delegations[agent]},
    ],
  )
  expect(build.exitCode, build.all).toBe(0)
  // Two requests of the agent and two of its subagent, at 300 and 50 tokens each.
  const {usage} = jsonLines(build.stdout).find(({type}) => type === 'run-ended')
  expect(usage).toMatchObject({inputTokens: 1200, outputTokens: 200})
})
