import {expect, test} from 'vitest'
import {withRemote} from '../../support/github'
import {jsonLines, planFile, plannedProject, type Scratch} from '../../support/scratch'

const blocked = '<TASK_BLOCKED reason="no">'
/** As the user would, or an agent that has lost our mark. */
const commit = (file: string): string =>
  `touch ${file}; git add ${file}; env -u GIT_REFLOG_ACTION git commit -qm "add ${file}"`
const pushed = (project: Scratch, branch = 'main'): string[] =>
  project.sh(`git -C ../remote.git log --format=%s ${branch} --`).split('\n')

function published(tasks: (string | object)[], config = {}): Scratch {
  return withRemote(plannedProject(tasks, config))
}

async function build(project: Scratch, flags = '') {
  const {exitCode, stdout, all} = await project.cli(`build --push --json ${flags}`.trim())
  return {exitCode, all, end: jsonLines(stdout).at(-1)}
}

test.for([
  ['', 'main'],
  ['--worktree', 'ralph/work/main'],
  ['--parallel 2', 'main'],
])('`build %s`: a red commit costs no try and is never pushed, and the way out works', async ([flags, branch]) => {
  const project = published(['a', {id: 'b', dependsOn: ['a']}], {limits: {attemptsPerTask: 1}})
  const place = flags.includes('parallel') ? `cd "${project.dir}"` : ':'
  // It takes a change to the plan along, on which `git revert` would stop.
  const sh = `touch b.txt; (${place}; echo >> ${planFile}; git add ${planFile}; ${commit('broken')})`
  project.script({b: [{sh}, {sh: 'touch b.txt'}]})

  const first = await build(project, flags)
  expect(first.end, first.all).toMatchObject({exitCode: 3, reason: 'red-gates'})
  expect(first.end.message).toContain('"add broken"')
  const {status, retryCount} = JSON.parse(project.git('show', `${branch}:${planFile}`)).specs[0].tasks[1]
  expect([status, retryCount]).toEqual(['pending', undefined])

  const second = await build(project, flags)
  expect(second.end, second.all).toMatchObject({exitCode: 3, message: expect.stringContaining('"add broken"')})
  expect(project.calls()).toHaveLength(2)
  expect(pushed(project, branch)).toEqual(['feat: build a', 'start'])

  project.sh(first.end.nextStep.split('`')[1])
  const third = await build(project, flags)
  expect(third.exitCode, third.all).toBe(0)
  expect(project.sh(`git -C ../remote.git ls-tree --name-only ${branch}`)).toMatch(/a.txt\nb.txt$/)
})

test.for([{}, {say: blocked}])('a green commit is named and pushed, under a task that says %j', async (turn) => {
  const project = published(['a']).script({a: {sh: `${commit('mine')}; touch a.txt`, ...turn}})
  expect((await build(project)).all).toContain('add mine')
  expect(pushed(project)).toEqual(project.log().reverse())
  expect(pushed(project)).toContain('add mine')
})

test("an agent's commit under the user's is not pushed when the task is blocked", async () => {
  const sh = `touch broken; git add broken; git commit -qm wip; ${commit('mine')}`
  const project = published(['a', 'b']).script({a: {sh, say: blocked}})
  expect((await build(project)).end).toMatchObject({exitCode: 3, message: expect.stringContaining('"wip"')})
  expect([pushed(project), project.statuses()]).toEqual([['start'], ['pending', 'pending']])
})

test.for([[['a']], [['a', 'b']]])('a red commit right after a landing, with the tasks %j', async ([tasks]) => {
  const project = published(tasks)
  project.write('.git/hooks/post-commit', `#!/bin/sh\n[ -e broken ] || { ${commit('broken')}; }\n`, 0o755)
  expect((await build(project)).end).toMatchObject({exitCode: 3, reason: 'red-gates'})
  expect((await build(project)).end).toMatchObject({exitCode: 3, reason: 'red-gates'})
  expect(project.calls()).toHaveLength(1)
  expect(pushed(project)).toEqual(['feat: build a', 'start'])
})

test('a red commit made while the run waits for an answer starts no agent', async () => {
  const project = published(['a']).script({a: [{sh: ':', say: '<TASK_QUESTION>Which?</TASK_QUESTION>'}, {}]})
  const run = build(project, '--wait')
  await expect.poll(() => project.statuses(), {timeout: 60_000}).toEqual(['blocked'])
  project.sh(commit('broken'))
  await project.cli('answer a This')
  expect((await run).end).toMatchObject({exitCode: 3, reason: 'red-gates'})
  expect([project.calls().length, pushed(project)]).toEqual([1, ['start']])
})

test.for([
  ['a build that crashed', 'build', '; kill -9 "$(cat ../pid)"'],
  ['a loop', 'loop anything --max-iterations 1', '; touch more'],
  ['a build that commits nothing', 'build --no-commit --max-iterations 1', `; git checkout -q ${planFile}`],
])('a red commit from %s is not pushed later, nor from another branch', async ([, command, rest]) => {
  const project = published(['a']).script({'*': {sh: commit('broken') + rest, say: 'Not yet.'}})
  const earlier = project.cli(command)
  project.write('../pid', String(earlier.pid))
  await earlier
  for (const [flags, branch] of [
    ['', 'main'],
    ['--branch other', 'other'],
  ]) {
    const {end, all} = await build(project, flags)
    expect(end, all).toMatchObject({exitCode: 3, message: expect.stringContaining('"add broken"')})
    expect(pushed(project, branch)).not.toContain('add broken')
  }
  expect(project.calls()).toHaveLength(1)
})

test('--allow-red-gates builds on a red commit, and pushes once the gates have recovered', async () => {
  const project = published(['a', 'b']).script({a: [{sh: commit('broken')}, {sh: 'touch a.txt'}], b: {sh: 'rm broken'}})
  await build(project)
  await build(project, '--allow-red-gates --once')
  expect([project.statuses(), pushed(project)]).toEqual([['completed', 'pending'], ['start']])
  await build(project, '--allow-red-gates')
  expect(pushed(project)).toEqual(project.log().reverse())
})

test('first gates that were stopped have not passed', async () => {
  const gate = `test ! -e "$STAND_IN/hang" || { touch "$STAND_IN/hanging"; sleep 600; }; test ! -e broken`
  const project = published(['a'], {qualityGates: [gate]}).script({a: {sh: commit('broken')}})
  await build(project)
  const run = project.write('../hang', '').cli('build --push')
  await project.waitFor('../hanging')
  run.kill('SIGINT')
  expect([(await run).exitCode, pushed(project)]).toEqual([130, ['start']])
})

test('a gate that is red without the commit too is not blamed on it', async () => {
  const project = published(['a'], {qualityGates: ['test -e mended']}).script({a: {sh: commit('mine'), say: blocked}})
  const {end, all} = await build(project)
  expect([end.reason, project.statuses(), pushed(project)]).toEqual(['stuck', ['blocked'], ['start']])
  expect(all).toContain('are not pushed')
})

test('where nobody else commits, git is not asked for the tip before each task', async () => {
  const project = plannedProject(['a', 'b', 'c'])
  await project.cli('build', {env: {GIT_TRACE: `${project.root}/trace`}})
  expect(project.statuses()).toEqual(['completed', 'completed', 'completed'])
  const [, ...afterCommits] = project.read('../trace').split(/ commit --quiet .*/)
  expect(afterCommits).toHaveLength(3)
  for (const calls of afterCommits.slice(0, -1))
    expect(calls).not.toMatch(/git (rev-parse|rev-list|merge-base|log|clone) /)
})
