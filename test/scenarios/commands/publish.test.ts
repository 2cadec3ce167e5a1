import {expect, test} from 'vitest'
import {alertFor} from '../../../src/notify/alerts'
import {onGitHub, withEachGh, withGh, withRemote} from '../../support/github'
import {jsonLines, plannedProject} from '../../support/scratch'

/** What the phone is told. */
async function alertsOf(project, command: string) {
  const events = jsonLines((await project.cli(`${command} --json`)).stdout)
  return events.map((event) => alertFor(event, {projectName: 'shop', mode: 'build'})?.text).join('\n')
}

withEachGh('--pr outlasts a failed push, and keeps one draft of titles and verdicts', async (gh) => {
  const project = plannedProject([{id: 'a', title: 'Tell `@all`, closes #1'}, 'b'], {limits: {attemptsPerTask: 1}})
  const {pulls} = await onGitHub(project, {gh})
  project.write('../remote.git/hooks/pre-receive', '#!/bin/sh\n[ -e seen ] || { touch seen; exit 1; }\n', 0o755)
  project.script({b: [{say: 'private words', exit: 1}, {sh: 'echo b > b.txt'}]}).sh('git switch -qc night')

  const events = jsonLines((await project.cli('build --pr --json')).stdout)
  expect(events.some(({text}) => text?.startsWith('Could not push night to origin'))).toBe(true)
  const links = events.filter(({type}) => type === 'pull-request')
  expect(links).toMatchObject([{url: pulls[0].html_url}])
  expect(alertFor(links[0], {projectName: 'shop', mode: 'build'})?.text).toContain(links[0].url)
  expect(events.at(-1).type).toBe('run-ended')
  expect(pulls[0].body).toContain("\n- [x] `Tell '@all', closes #1`: done\n- [ ] `Build b`: failed\n\n")

  pulls[0].body = `My note\n${pulls[0].body}`
  expect((await project.cli('build --pr --retry')).all).toContain(links[0].url)
  expect(pulls).toMatchObject([{draft: true, body: expect.stringMatching(/^My note\n.*`Build b`: done/s)}])
  expect(pulls[0].body).not.toContain('failed')
  expect(project.sh('git -C ../remote.git rev-parse night')).toBe(project.sh('git rev-parse night'))
})

withEachGh('on GitHub Enterprise, --pr opens its pull request against the configured base', async (gh) => {
  const project = plannedProject(['a'])
  const {pulls} = await onGitHub(project, {gh, host: 'git.example.com'})
  project.sh('git push -q origin main:next && git config "branch.night/#1.gh-merge-base" next')
  const {all} = await project.cli('build --pr --branch night/#1')
  expect(all).toContain('https://git.example.com/me/shop/pull/1')
  expect(pulls).toMatchObject([{title: 'Cart', base: {ref: 'next'}, head: {label: 'me:night/#1'}}])
})

withGh("--pr from a fork leaves others' pull requests from a branch of that name alone", async () => {
  const project = plannedProject(['a', 'b'])
  const api = await onGitHub(project)
  api.owners.push('fork')
  for (const head of ['me:night', 'stranger:night']) api.addPull({head})
  api.addPull({head: 'fork:night', state: 'closed'})
  project.sh('git remote add mine git@github.com:fork/shop.git && git config remote.pushDefault mine')
  await project.cli('build --pr --branch night')
  expect(api.pulls.map(({body}) => body)).toEqual([null, null, null, expect.stringContaining('`Build b`: done')])
  expect(api.pulls[3].head.label).toBe('fork:night')
})

withGh('an open pull request with no description gets the list', async () => {
  const project = plannedProject(['a'])
  const pull = (await onGitHub(project)).addPull({head: 'night'})
  expect((await project.cli('build --pr --branch night')).all).toContain(pull.html_url)
  expect(pull.body).toMatch(/^<!--.*`Build a`: done/s)
})

withEachGh('--pr says why there is no pull request', async (gh) => {
  const project = plannedProject([{id: 'a', status: 'completed'}])
  const {pulls} = await onGitHub(project, {gh})
  const build = () => alertsOf(project, 'build --pr --branch night')

  expect(await build()).toContain('No pull request was opened: night has no commit that main lacks.')
  project.commit('more').git('config', 'branch.night.gh-merge-base', 'gone')
  expect(await build()).toContain('me/shop has no branch gone')
  project.sh('git config branch.night.gh-merge-base main && git config remote.origin.pushurl git@example.com:x/shop')
  expect(await build()).toContain('GitHub finds no branch x:night')
  expect(pulls).toEqual([])
})

withGh("any other refusal is given in GitHub's words", async () => {
  const project = plannedProject(['a'])
  const {rest} = await onGitHub(project)
  const errors = [{resource: 'PullRequest', code: 'custom', message: 'Drafts are off here.'}]
  rest['POST /repos/me/shop/pulls'] = () => [422, {message: 'Validation Failed', errors}]
  expect((await project.cli('build --pr --branch night')).all).toContain('Drafts are off here. Run the same command')
})

test.for([
  'a GitHub App to create or update workflow `.github/workflows/ci.yml` without `workflows` permission',
  'an OAuth App to create or update workflow `.github/workflows/ci.yml` without `workflow` scope',
])('a token that may not push a workflow is named as the cause: %s', async (refusal) => {
  const project = withRemote(plannedProject(['a']))
  project.write('../remote.git/hooks/pre-receive', `#!/bin/sh\necho 'refusing to allow ${refusal}'; exit 1\n`, 0o755)
  expect(await alertsOf(project, 'build --push')).toMatch(
    /may not push a change under .github\/workflows\/.*gh auth refresh --scopes workflow/,
  )
})

test("--push never overwrites somebody else's commit", async () => {
  const project = withRemote(plannedProject(['a']))
  project.commit('theirs').sh('git push -q origin main && git reset -q --hard HEAD~')
  const {exitCode, all} = await project.cli('build --push')
  expect([exitCode, all]).toEqual([0, expect.stringContaining('git push origin main')])
  expect(project.sh('git -C ../remote.git log -1 --format=%s')).toBe('theirs')
})

withGh('what could not be published is refused before an agent starts', async () => {
  const project = plannedProject()
  const refuses = async (args: string, why: string, env = {}) =>
    expect(await project.cli(args, {env})).toMatchObject({exitCode: 2, all: expect.stringContaining(why)})
  await refuses('build --push', 'no remote')
  await onGitHub(project)
  await refuses('build --push --no-commit', 'nothing for --push')
  await refuses('build --pr', 'not logged in', {GH_TOKEN: 'expired'})
  await refuses('build --pr', 'the default branch')
  project.git('config', 'branch.night.gh-merge-base', 'night')
  await refuses('build --pr --branch night', 'its own base')
  project.sh('rm ../bin/gh && ln -s "$(command -v git)" ../bin/git')
  await refuses('build --pr', 'not on the PATH', {PATH: project.bin})
  expect(project.calls()).toEqual([])
})

test('--push works from a worktree with parallel tasks', async () => {
  const project = withRemote(plannedProject(['a', 'b'].map((id) => ({id, dependsOn: []}))))
  expect((await project.cli('build --worktree --parallel 2 --push')).exitCode).toBe(0)
  expect(project.sh('git -C ../remote.git show ralph/work/main:a.txt ralph/work/main:b.txt')).toBe('work\nwork')
})
