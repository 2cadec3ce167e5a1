import {expect, it} from 'vitest'
import {plannedProject} from '../../support/scratch'

it.each([
  ['build --agent cluade', {}, {}],
  ['loop x --rotation claude,codx:mini', {}, {}],
  ['plan --force --fallback claude:', {}, {}],
  ['build --review', {agents: {review: {agent: 'nobody'}}}, {}],
  ['build --replan', {agents: {plan: {escalate: 'nobody'}}}, {}],
  ['build', {}, {agent: 'nobody'}],
])('"%s --dry-run" refuses an agent as the run does, with %j %j', async (line, config, task) => {
  const project = plannedProject([{id: 'a', ...task}], config)
  const {exitCode, stderr} = await project.cli(line)
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/There is no agent|is not a valid entry/)])
  expect(await project.cli(`${line} --dry-run`)).toMatchObject({exitCode, stderr, stdout: ''})
})

it('needs no agent to be installed, and no reviewer that would not be asked', async () => {
  const project = plannedProject(['a'], {agents: {review: {agent: 'nobody'}}})
  expect((await project.cli('build --dry-run --agent codex')).exitCode).toBe(0)
})
