import {expect, it} from 'vitest'
import {platform} from '../../../src/system/platform/current'
import {bystander} from '../../support/bystander'
import {plannedProject} from '../../support/scratch'

const working = {sh: 'echo half > half.txt; touch ../working; sleep 300'}

it.each([
  ['stop', (project) => project.cli('stop')],
  ['Ctrl+C', (_, build) => build.kill('SIGINT')],
  ['SIGTERM', (_, build) => build.kill('SIGTERM')],
  ['a closed terminal', (_, build) => build.kill('SIGHUP')],
])('%s ends the agent and parks its work, which the next run puts back', async (_, interrupt) => {
  const project = plannedProject(['a']).script({a: [working, {sh: 'cp half.txt whole.txt'}]})
  const build = project.cli('build')
  await project.waitFor('../working')
  expect(await project.status()).toMatchObject({
    run: {state: 'running', pid: build.pid},
    counts: {inProgress: 1},
    current: {id: 'a'},
  })

  await interrupt(project, build)
  expect((await build).exitCode).toBe(130)
  expect(platform.processes.identify(project.calls()[0].pid)).toBeUndefined()
  expect(project.sh('git status --porcelain; git show ralph/parked/a:half.txt')).toBe('half')
  expect(await project.status()).toMatchObject({run: {state: 'stopped'}, counts: {pending: 1}})

  expect((await project.cli('build')).exitCode).toBe(0)
  expect(project.calls()[1].env.RALPH_ATTEMPT).toBe('1')
  expect(project.sh('git show HEAD:whole.txt')).toBe('half')
})

it('--after-task lets the task land and begins no other', async () => {
  const project = plannedProject().script({a: {sh: 'touch a ../working; until test -e ../go; do sleep 0.05; done'}})
  const build = project.cli('build')
  await project.waitFor('../working')
  expect((await project.cli('stop --after-task')).exitCode).toBe(0)
  project.write('../go', '')
  expect((await build).exitCode).toBe(130)
  expect(project.statuses()).toEqual(['completed', 'pending'])
})

it('says so when there is no run', async () => {
  expect(await plannedProject().cli('stop')).toMatchObject({exitCode: 0, stdout: 'No run is active.'})
})

it('ends the agent of a crashed run, and nothing else, and the next run has its work', async () => {
  const project = plannedProject(['a']).script({a: [working, {sh: 'cp half.txt whole.txt'}]})
  const other = bystander([], {cwd: project.dir})
  const build = project.cli('build')
  await project.waitFor('../working')
  build.kill('SIGKILL')
  await build
  const [{pid}] = project.calls()
  expect(platform.processes.identify(pid)).toBeDefined()

  expect((await project.cli('stop')).stdout).toMatch(/^Ended \d+ process/)
  expect([platform.processes.identify(pid), platform.processes.isAlive(other)]).toEqual([undefined, true])
  expect((await project.cli('build')).exitCode).toBe(0)
  expect(project.sh('git show HEAD:whole.txt')).toBe('half')
})
