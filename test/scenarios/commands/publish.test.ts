import {expect, test} from 'vitest'
import {alertFor} from '../../../src/notify/alerts'
import {onGitHub} from '../../support/github'
import {jsonLines, plannedProject} from '../../support/scratch'

test('--pr outlasts a failed push, and keeps one draft of titles and verdicts', async () => {
  const project = plannedProject([{id: 'a', title: 'Tell `@all`, closes #1'}, 'b'], {limits: {attemptsPerTask: 1}})
  const pulls = onGitHub(project)
  project.write('../remote.git/hooks/pre-receive', '#!/bin/sh\n[ -e seen ] || { touch seen; exit 1; }\n', 0o755)
  project.script({b: [{say: 'private words', exit: 1}, {sh: 'echo b > b.txt'}]}).sh('git switch -qc night')

  const events = jsonLines((await project.cli('build --pr --json')).stdout)
  expect(events.some(({text}) => text?.startsWith('Could not push night to origin'))).toBe(true)
  const links = events.filter(({type}) => type === 'pull-request')
  expect(links).toMatchObject([{url: pulls()[0].url}])
  expect(alertFor(links[0], {projectName: 'shop', mode: 'build'})?.text).toContain(links[0].url)
  expect(events.at(-1).type).toBe('run-ended')
  expect(pulls()[0].body).toContain("\n- [x] `Tell '@all', closes #1`: done\n- [ ] `Build b`: failed\n\n")

  project.write('../pulls.jsonl', JSON.stringify({...pulls()[0], body: `My note\n${pulls()[0].body}`}))
  expect((await project.cli('build --pr --retry')).all).toContain(links[0].url)
  expect(pulls()).toMatchObject([{draft: true, body: expect.stringMatching(/^My note\n.*`Build b`: done/s)}])
  expect(pulls()[0].body).not.toContain('failed')
  expect(project.sh('git -C ../remote.git rev-parse night')).toBe(project.sh('git rev-parse night'))
})

test("--push never overwrites somebody else's commit", async () => {
  const project = plannedProject(['a'])
  onGitHub(project)
  project.commit('theirs').sh('git push -q origin main && git reset -q --hard HEAD~')
  const {exitCode, all} = await project.cli('build --push')
  expect([exitCode, all]).toEqual([0, expect.stringContaining('git push origin main')])
  expect(project.sh('git -C ../remote.git log -1 --format=%s')).toBe('theirs')
})

test('what could not be published is refused before an agent starts', async () => {
  const project = plannedProject()
  const refuses = async (args: string, why: string, env = {}) =>
    expect(await project.cli(args, {env})).toMatchObject({exitCode: 2, all: expect.stringContaining(why)})
  await refuses('build --push', 'no remote')
  onGitHub(project)
  await refuses('build --push --no-commit', 'nothing for --push')
  await refuses('build --pr', 'not logged in', {LOGGED_OUT: '1'})
  await refuses('build --pr', 'the default branch')
  project.sh('rm ../bin/gh && ln -s "$(command -v git)" ../bin/git')
  await refuses('build --pr', 'not on the PATH', {PATH: project.bin})
  expect(project.calls()).toEqual([])
})

test('--push works from a worktree with parallel tasks', async () => {
  const project = plannedProject(['a', 'b'].map((id) => ({id, dependsOn: []})))
  onGitHub(project)
  expect((await project.cli('build --worktree --parallel 2 --push')).exitCode).toBe(0)
  expect(project.sh('git -C ../remote.git show ralph/work/main:a.txt ralph/work/main:b.txt')).toBe('work\nwork')
})
