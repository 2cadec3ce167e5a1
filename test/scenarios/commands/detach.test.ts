import {expect, it} from 'vitest'
import {platform} from '../../../src/system/platform/current'
import {jsonLines, plannedProject} from '../../support/scratch'

// Also ends when the test's folder is removed, so that a failed test leaves no run waiting.
const held = 'touch ../working; while test -e ../working; do sleep 0.05; done'

it('returns while the run goes on, which a hang-up of the terminal does not reach', async () => {
  const project = plannedProject().script({a: {sh: `git clean -fdxq; touch a.txt; ${held}`}})

  const {exitCode, stdout} = await project.cli('build --detach')
  await project.waitFor('../working')
  const {run} = await project.status()
  expect({exitCode, state: run.state}).toEqual({exitCode: 0, state: 'running'})
  expect(stdout).toContain(`Run ${run.id} goes on in the background (pid ${run.pid})`)
  expect(stdout).toContain('ralph-wiggum-cli stop')
  // A hang-up goes to the terminal's session, and this run leads one of its own.
  expect(platform.processes.list().find(({pid}) => pid === run.pid).session).toBe(run.pid)
  expect(await project.cli('build --detach')).toMatchObject({exitCode: 2, stderr: expect.stringContaining(run.id)})

  project.sh('rm ../working')
  await expect.poll(() => platform.processes.identify(run.pid)).toBeUndefined()
  expect(project.statuses()).toEqual(['completed', 'completed'])
  expect(project.read(stdout.match(/tail -F (\S+)/)[1])).toMatch(/✓ b .*All done: 2 tasks/s)
  expect(project.calls()[0].env).not.toHaveProperty('RALPH_DETACHED')
})

it('with --json prints only events, and `stop` ends the run', async () => {
  const project = plannedProject().script({a: {sh: held}})
  const [first] = jsonLines((await project.cli('build --detach --json')).stdout)
  await project.waitFor('../working')
  expect((await project.cli('stop')).stdout).toBe(`Stopped run ${first.runId}.`)
})

it.each([
  ['a dirty tree', [], 2, 'uncommitted changes'],
  ['a missing agent', ['--agent', 'codex'], 5, 'not installed'],
  ['a refusal after the run has opened', ['--allow-dirty'], 2, 'not today'],
  ['--dry-run', ['--dry-run'], 2, 'cannot also be provided'],
])('fails as a build does on %s', async (_, flags, exitCode, words) => {
  const project = plannedProject()
    .write('mine.txt', 'mine')
    .write('.git/hooks/pre-commit', '#!/bin/sh\necho not today; exit 1', 0o755)
  const result = await project.cli(['build', '--detach', ...flags])
  expect(result).toMatchObject({exitCode, stderr: expect.stringContaining(words)})
  expect(result.all).not.toContain('background')
})

it('leaves no run behind when its start is interrupted', async () => {
  const project = plannedProject().write('.git/hooks/commit-msg', held, 0o755)
  const starter = project.cli('build --detach')
  await project.waitFor('../working')
  starter.kill('SIGINT')
  expect((await starter).exitCode).toBe(130)
  expect((await project.cli('stop')).stdout).toBe('No run is active.')
  expect(project.calls()).toEqual([])
})
