import {describe, expect, it} from 'vitest'
import {nextParallelTask} from '../../../src/model/parallel-schedule'
import {planFile, plannedProject} from '../../support/scratch'

const free = (...ids) => ids.map((id) => ({id, dependsOn: []}))
const until = (path) => `until test -e "$STAND_IN/${path}"; do sleep 0.05; done`
const meet = (other, sh) => ({sh: `touch "$STAND_IN/at-$RALPH_TASK_ID"; ${until(`at-${other}`)}; ${sh}`})
const afterLanding = 'until git log main --format=%s | grep -q "build a"; do sleep 0.05; done'
const leftBehind = 'git worktree list | tail -n +2; git branch --list "ralph/worker/*"; find ../home -name "ralph-2*"'

describe('--parallel', () => {
  it('runs tasks at once in reused worktrees, and lands a linear history', async () => {
    const worktree = {copy: ['.env'], setup: 'echo $RALPH_WORKER >> "$STAND_IN/setups"'}
    const project = plannedProject([...free('a', 'b'), {id: 'c', dependsOn: ['a', 'b']}], {
      worktree,
      qualityGates: ['test -e .env'],
    })
    project.write('.gitignore', '.env\n').write('.env', 'x').commit('ignore')
    project.script({a: meet('b', 'echo a > a'), b: meet('a', 'echo b > b'), c: {sh: 'cat a b > c'}})
    const result = await project.cli('build --parallel 2')
    expect(result.exitCode, result.all).toBe(0)
    expect(project.log().slice(2).sort()).toEqual(['feat: build a', 'feat: build b', 'feat: build c'])
    expect(project.sh('cat c; git rev-list --merges HEAD; git status --porcelain; git branch; sort ../setups')).toBe(
      'a\nb\n* main\n1\n2',
    )
    expect(new Set(project.calls().map(({cwd, env}) => `${env.RALPH_WORKER} ${cwd}`)).size).toBe(2)
    expect(project.sh(leftBehind)).toBe('')
  })

  it.each([
    [
      'conflict',
      'echo a > README.md',
      'echo b > README.md',
      'grep -q "<<<" README.md && echo ab > README.md',
      /conflicts with a task.*README\.md/,
    ],
    ['are red together', 'touch x', 'touch y', 'test -e x && mv y z', /The gate .* together with a task/],
  ])('gives the later of two tasks that %s a free try on the new tip', async (_, a, b, mend, told) => {
    const project = plannedProject(free('a', 'b'), {
      qualityGates: ['! { test -e x && test -e y; }'],
      limits: {attemptsPerTask: 1},
    })
    project.script({a: meet('b', a), b: [meet('a', `${b}; ${afterLanding}`), {sh: mend}]})
    const result = await project.cli('build --parallel 2')
    expect(result.exitCode, result.all).toBe(0)
    expect(project.calls().at(-1).prompt).toMatch(told)
    expect(project.log()).toEqual(['start', 'feat: build a', 'feat: build b'])
    expect(project.sh('git status --porcelain; git branch')).toBe('* main')
  })

  it("runs the commit hooks, and keeps the user's edit out of a task's commit", async () => {
    const project = plannedProject(free('a', 'b')).write(
      '.git/hooks/pre-commit',
      '#!/bin/sh\ntest ! -e bad || { echo no bad; exit 1; }',
      0o755,
    )
    project.script({a: [{sh: `touch bad; echo mine > "${project.dir}/README.md"`}, {sh: 'mv bad good'}]})
    expect((await project.cli('build --parallel 2')).exitCode).toBe(0)
    expect(project.calls().findLast(({task}) => task === 'a').prompt).toContain('no bad')
    expect(project.sh('git status --porcelain; git ls-files good bad')).toBe(' M README.md\ngood')
  })

  it.each(['SIGINT', 'SIGKILL'])('loses no work of any worker to %s', async (signal) => {
    const turns = (other) => [
      meet(other, 'echo half > half-$RALPH_TASK_ID; touch "$STAND_IN/wrote-$RALPH_TASK_ID"; sleep 300'),
      {sh: 'true'},
    ]
    const project = plannedProject(free('a', 'b')).script({a: turns('b'), b: turns('a')})
    const build = project.cli('build --parallel 2')
    for (const id of 'ab') await project.waitFor(`../wrote-${id}`)
    expect((await project.status()).counts.inProgress).toBe(2)
    build.kill(signal)
    await build
    expect((await project.cli('build')).exitCode).toBe(0)
    expect(project.sh(`git ls-files "half*"; ${leftBehind}`)).toBe('half-a\nhalf-b')
  })

  it('runs the gates again when the user commits while they run', async () => {
    const project = plannedProject(free('a', 'b'))
    const commit = `test -e mine || (cd "${project.dir}"; touch mine; git add mine; env -u GIT_REFLOG_ACTION git commit -qm mine)`
    project.write('.ralph-wiggum/config.json', {
      qualityGates: [`if test -e a && test -e b; then ls >> "$STAND_IN/judged"; ${commit}; fi`],
    })
    project.script({a: meet('b', 'touch a'), b: meet('a', `touch b; ${afterLanding}`)})
    expect((await project.cli('build --parallel 2')).exitCode).toBe(0)
    expect(project.log().slice(-2)).toEqual(['mine', 'feat: build b'])
    expect(project.read('../judged')).toContain('mine')
  })

  it("keeps a worker's edit to our files in the logs", async () => {
    const project = plannedProject(['a']).script({a: {sh: 'touch a; echo edited > .ralph-wiggum/specs/cart.md'}})
    await project.cli('build --parallel 2')
    expect(project.sh('cat .ralph-wiggum/logs/*/undone/specs/cart.md')).toBe('edited')
  })

  it('starts no attempt past a cap', async () => {
    const project = plannedProject(free('a', 'b', 'c', 'd'))
    expect((await project.cli('build --parallel 4 -n 2')).exitCode).toBe(4)
    expect(project.calls()).toHaveLength(2)
  })

  it('has every worker wait out a limit that one has met', async () => {
    const limit = {type: 'result', is_error: true, result: 'Usage limit reached. Try again in 3 days.'}
    const project = plannedProject(free('a', 'b', 'c'))
    const parked = 'until git show-ref -q ralph/parked/a; do sleep 0.05; done'
    project.script({a: {...meet('b', 'touch a'), say: null, events: [limit]}, b: meet('a', `touch b; ${parked}`)})
    expect((await project.cli('build --parallel 2')).exitCode).toBe(4)
    expect(project.statuses()).toEqual(['pending', 'completed', 'pending'])
  })
})

describe('the next parallel task', () => {
  const pick = (tasks, ...running) => {
    const plan = {specs: [{id: 's', status: 'pending', tasks: tasks.map((task) => ({status: 'pending', ...task}))}]}
    return nextParallelTask(plan, {}, new Set(running))?.task.id
  }
  it('waits for its spec without a dependsOn key, and only for that key with one', () => {
    expect(pick([{id: 'a'}, {id: 'b'}], 'a')).toBeUndefined()
    expect(pick([{id: 'a'}, {id: 'b'}, ...free('c')], 'a')).toBe('c')
    expect(pick([{id: 'a', status: 'blocked'}, {id: 'b'}])).toBe('b')
    expect(
      pick(
        [
          {id: 'a', status: 'completed'},
          {id: 'b', dependsOn: ['a']},
        ],
        'a',
      ),
    ).toBeUndefined()
  })
  it('is the one that unblocks the longest chain', () => {
    expect(
      pick([...free('a', 'b'), {id: 'c', dependsOn: ['a']}, {id: 'd', dependsOn: ['b']}, {id: 'e', dependsOn: ['d']}]),
    ).toBe('b')
  })
  it('names no file of a running task', () => {
    const tasks = free('a', 'b', 'c').map((task, index) => ({...task, files: [['x', './x', 'y'][index]]}))
    expect(pick(tasks, 'a')).toBe('c')
  })
})

describe('--worktree', () => {
  it('leaves the checkout alone, is reached from it, continues its branch, and is not paid for twice', async () => {
    const project = plannedProject().write('README.md', 'mine').write('.ralph-wiggum/specs/cart.md', '# Uncommitted')
    project
      .write('.husky/_/.gitignore', '*')
      .write('.husky/_/pre-commit', '#!/bin/sh\necho ran >> "$STAND_IN/hook"', 0o755)
    project.sh('git config core.hooksPath .husky/_')
    project.script({b: [{sh: 'touch half "$STAND_IN/working"; sleep 300'}, {sh: 'mv half whole'}]})
    const before = project.sh('git status --porcelain; git rev-parse HEAD')
    const build = project.cli('build --worktree')
    await project.waitFor('../working')
    expect(await project.status()).toMatchObject({run: {state: 'running'}, counts: {completed: 1, inProgress: 1}})
    await project.cli('stop')
    expect((await build).exitCode).toBe(130)
    expect(project.calls()[0].cwd).not.toContain(project.dir)
    expect((await project.cli('status')).stdout).toContain('Finished on ralph/work/main, which is not merged yet: a')
    expect(await project.cli('build --allow-dirty')).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('already built a'),
    })

    await project.cli('task add More')
    expect((await project.cli('build --worktree --parallel 2')).exitCode).toBe(0)
    expect(
      project
        .log('ralph/work/main')
        .filter((subject) => subject.startsWith('feat'))
        .sort(),
    ).toEqual(['feat: build a', 'feat: build b', 'feat: more'])
    expect(
      project.sh(
        'git show ralph/work/main:.ralph-wiggum/specs/cart.md ralph/work/main:README.md ralph/work/main:whole',
      ),
    ).toBe('# Uncommitted# Shop')
    expect(project.sh(`git checkout -q ${planFile}; git status --porcelain; git rev-parse HEAD`)).toBe(before)
    expect(project.has('../hook')).toBe(true)
    expect(project.sh(leftBehind)).toBe('')
  })

  it('gives a merge command that works on a plan that was never committed', async () => {
    const project = plannedProject(['a']).write('.ralph-wiggum/config.local.json', {projectName: 'local'})
    project.sh('git rm -qr --cached .ralph-wiggum; git commit -qm untrack')
    await project.cli('build --worktree')
    project.sh((await project.status()).unmerged[0].merge)
    expect(await project.status()).toMatchObject({project: 'local', counts: {completed: 1}, unmerged: []})
    expect(project.sh('git status --porcelain; cat a.txt')).toBe('work')
  })

  it("never moves a branch of the user's forward", async () => {
    const project = plannedProject(['a'])
    project.sh('git branch release')
    await project.commit('unreleased').cli('build --worktree --branch release')
    expect(project.log('release')).toEqual(['start', 'feat: build a'])
  })

  it('keeps the worktree that holds a commit inside a submodule', async () => {
    const project = plannedProject(['a'], {limits: {attemptsPerTask: 1}})
    project.sh('git config --global protocol.file.allow always; git clone -q . ../lib; git submodule -q add ../lib lib')
    project
      .commit()
      .script({a: {sh: 'git -C lib -c user.name=A -c user.email=a@example.com commit -q --allow-empty -m inner'}})
    expect((await project.cli('build --worktree')).exitCode).toBe(3)
    expect(project.sh(`git -C "${project.calls()[0].cwd}/lib" log -1 --format=%s`)).toBe('inner')
  })

  it('recovers from a crash, and has its submodules', async () => {
    const project = plannedProject(['a'])
    project.sh('git config --global protocol.file.allow always; git clone -q . ../lib; git submodule -q add ../lib lib')
    project.commit().script({a: [{sh: 'cp lib/README.md half; touch "$STAND_IN/working"; sleep 300'}, {sh: 'true'}]})
    const build = project.cli('build --worktree --branch night')
    await project.waitFor('../working')
    build.kill('SIGKILL')
    await build
    expect((await project.cli('build --worktree --branch night')).exitCode).toBe(0)
    expect(project.sh(`git show night:half; git status --porcelain; ${leftBehind}`)).toBe('# Shop')
  })
})

it('--branch builds on that branch, creating it if needed', async () => {
  const project = plannedProject()
  await project.cli('build --branch night --once')
  project.sh('git switch -q main')
  await project.cli('build --branch night')
  expect([project.log('main'), project.log('night')]).toEqual([['start'], ['start', 'feat: build a', 'feat: build b']])
})

it.each([
  ['--worktree --branch main', {}, /main is checked out in/],
  ['--branch a..b', {}, /not a valid branch name/],
  ['--branch new --task nope', {}, /no task "nope"/],
  ['--parallel 2 --no-commit', {}, /Leave out --no-commit/],
  ['--worktree', {worktree: {setup: 'echo broken; false'}}, /worktree.setup.*\nbroken/],
  ['--parallel 2', {worktree: {setup: 'false'}}, /worktree.setup/],
])('%s (%j) is refused before any agent is paid, and leaves nothing', async (flags, config, message) => {
  const project = plannedProject(['a', 'b'], config)
  expect(await project.cli(`build ${flags}`)).toMatchObject({exitCode: 2, stderr: expect.stringMatching(message)})
  expect(project.calls()).toEqual([])
  expect(project.sh(`git branch; ${leftBehind}`)).toBe('* main')
})
