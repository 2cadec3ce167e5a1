import {symlinkSync} from 'node:fs'
import {join} from 'node:path'
import {expect, test} from 'vitest'
import {needBwrap} from '../../support/bwrap'
import {plannedProject} from '../../support/scratch'

// .ci/run installs it, so CI never skips these.
const newGit = process.env.RALPH_TEST_NEW_GIT
const withNewGit = test.runIf(newGit || process.env.CI === 'true')

/** Its branch `side` conflicts with main. */
function inReftable(tasks: (string | object)[], config = {}) {
  const project = plannedProject(tasks, config)
  project.sh('git switch -qc side && echo side > README.md && git commit -qam side && git switch -q main')
  project.write('README.md', 'main\n').commit('one').write('README.md', 'later\n').commit('two')
  symlinkSync(newGit, join(project.bin, 'git'))
  project.git('refs', 'migrate', '--ref-format=reftable')
  return project
}

withNewGit.for([
  ['cherry-pick side', 'build'],
  ['revert HEAD~', 'build --worktree'],
  ['merge side', 'build --parallel 2'],
])('an agent leaves `%s` half done in `%s`, and no marker is committed', async ([operation, command]) => {
  const project = inReftable(['a'], {limits: {attemptsPerTask: 1}})
  const {exitCode, all} = await project.script({a: {sh: `git ${operation}; git add README.md`}}).cli(command)
  expect([exitCode, all]).toEqual([3, expect.stringContaining('conflict markers in README.md')])
  expect(project.sh('git log --branches --grep=^Ralph-Task: --format=%s')).toBe('')
})

withNewGit("the user's half-done cherry-pick is refused", async () => {
  const project = inReftable(['a'])
  project.sh('git cherry-pick side; git add README.md')
  const {exitCode, all} = await project.cli('build --allow-dirty')
  expect([exitCode, all]).toEqual([2, expect.stringContaining('git cherry-pick --abort')])
})

withNewGit.for(['build', 'build --parallel 2'])('`%s` parks, resumes and lands past stale locks', async (command) => {
  const project = inReftable(['a', 'b']).script({
    a: [{sh: 'echo 1 > one', say: '<TASK_BLOCKED reason="later">'}, {sh: 'echo 2 > two; git add -A; git commit -qm x'}],
    b: {sh: 'touch b; git add b; git commit -qm x; touch "$(git rev-parse --git-dir)/reftable/tables.list.lock"'},
  })
  expect((await project.cli(command)).exitCode).toBe(3)
  const {exitCode, all} = await project.cli(`${command} --retry`)
  expect(exitCode, all).toBe(0)
  expect(project.sh('git show main:one main:two main:b')).toBe('1\n2')
  expect(project.log()).not.toContain('x')
  expect(project.sh('git branch --list "ralph/*"; git status --porcelain')).toBe('')
})

withNewGit("a sandboxed hook sees the worktree's own HEAD", async (context) => {
  needBwrap(context)
  const project = inReftable(['a'], {sandbox: {allowWrite: ['~/..', join(newGit, '../..')]}})
  project.write('.git/hooks/pre-commit', `#!/bin/sh\n"${newGit}" branch --show-current | grep ralph/work/main\n`, 0o755)
  const {exitCode, all} = await project.cli('build --worktree --sandbox bwrap')
  expect(exitCode, all).toBe(0)
})
