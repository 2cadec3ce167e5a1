import {expect, test} from 'vitest'
import {plannedProject} from '../../support/scratch'

const statsOf = async (project, flags = '') => JSON.parse((await project.cli(`stats --json${flags}`)).stdout)

test('counts over all runs, by agent and model, after the logs are pruned and the spec is archived', async () => {
  const project = plannedProject(['a', 'b', 'c'], {logs: {keepRuns: 1}}).script({
    b: [{sh: 'touch broken'}, {sh: 'rm broken; touch b.txt'}],
    c: [{say: '<TASK_BLOCKED reason="no key">'}, {sh: 'touch c.txt'}],
  })
  expect((await project.cli('stats')).stdout).toBe('No agent has worked here yet.')
  await project.cli('build --model small')
  await project.cli('build --retry --model large')
  expect((await project.cli('task undo a')).exitCode).toBe(0)
  await project.cli('task redo b smaller')
  await project.cli('build --model large')
  expect((await project.cli('archive')).stdout).toContain('cart')

  const {total, byAgent, tasks} = await statsOf(project)
  expect(total).toMatchObject({
    landed: 4,
    landedFirstTry: 2,
    parked: 1,
    undone: 1,
    redone: 1,
    attempts: 6,
    costUsd: 1.5,
  })
  expect(total.perLanded).toMatchObject({costUsd: 0.375, tokens: 180})
  expect(byAgent).toMatchObject([
    {agent: 'claude', model: 'small', landed: 2, landedFirstTry: 1, parked: 1, undone: 1, redone: 1, attempts: 4},
    {agent: 'claude', model: 'large', landed: 2, landedFirstTry: 1, parked: 0, undone: 0, attempts: 2, failures: []},
  ])
  expect(tasks.map(({costUsd}) => costUsd)).toEqual([0.25, 0.5, 0.5, 0.25])
  const {stdout} = await project.cli('stats --since 30d')
  expect(stdout).toMatch(/4 landed · 2 at the first try \(50%\) · 1 parked.*1 × gate failed.*claude:small/s)
  expect((await statsOf(project, ' --since 2999-01-01')).total).toMatchObject({landed: 0, attempts: 0})
  expect(await project.cli('stats --since 30')).toMatchObject({exitCode: 2, stderr: expect.stringContaining('30d')})
})

test('plan and a dry run say how long the plan will take, once a task has landed', async () => {
  const project = plannedProject(['a', {id: 'b', dependsOn: []}, {id: 'c', dependsOn: []}])
  expect((await project.cli('build --dry-run')).stdout).not.toContain('roughly')
  await project.cli('build --task a')
  for (const command of ['plan', 'build --dry-run'])
    expect((await project.cli(command)).stdout).toMatch(/will take roughly .+, or .+ with 2 workers\. The last task/)
  const {estimate} = JSON.parse((await project.cli('build --dry-run --json')).stdout)
  expect(estimate.durationMs).toBe(2 * (await statsOf(project)).total.durationMs)
})
