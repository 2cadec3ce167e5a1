import {expect, it} from 'vitest'
import {plannedProject} from '../../support/scratch'

const setup = 'cp package-lock.json installed; echo >> "$STAND_IN/setups"'
const upgrade = 'echo 2 > package-lock.json; cp package-lock.json installed'
const blocked = '<TASK_BLOCKED reason="stuck">'
const locked = (tasks, config = {}) =>
  plannedProject(tasks, {setup, qualityGates: ['cmp package-lock.json installed'], ...config})
    .write('.gitignore', 'installed\n')
    .write('package-lock.json', '1\n')
    .write('installed', '1\n')
    .commit('lock')
const setups = (project) => (project.has('../setups') ? project.read('../setups').length : 0)

it.each(['build', 'build --worktree', 'build --parallel 2'])(
  '%s installs again after parking and restoring a changed lockfile',
  async (command) => {
    const project = locked(['a', 'b', 'c']).script({a: [{sh: upgrade, say: blocked}, {sh: 'touch a'}]})
    await project.cli(command)
    expect((await project.cli(`${command} --retry`)).exitCode).toBe(0)
    expect(
      project
        .calls()
        .map(({task}) => task)
        .join(''),
    ).toBe('abca')
    expect(project.read('installed')).toBe(project.read('package-lock.json'))
  },
)

it('leaves the checkout installed when the last task is parked, and installs nothing without cause', async () => {
  const project = locked(['a', 'b']).script({b: {sh: upgrade, say: blocked}})
  await project.cli('build')
  expect([project.read('installed'), setups(project)]).toEqual(['1\n', 1])
})

it("installs after a worker's merge", async () => {
  const project = locked(['a', 'b'].map((id) => ({id, dependsOn: []})))
  const afterA = 'until git log main --format=%s | grep -q "build a"; do sleep 0.05; done; touch b'
  expect((await project.script({a: {sh: upgrade}, b: {sh: afterA}}).cli('build --parallel 2')).exitCode).toBe(0)
  expect(project.calls()).toHaveLength(2)
})

it('installs after a crash', async () => {
  const project = locked(['a', 'b']).script({a: {sh: `${upgrade}; touch ../working; sleep 300`}})
  const build = project.cli('build')
  await project.waitFor('../working')
  build.kill('SIGKILL')
  await build
  expect((await project.cli('build --task b')).exitCode).toBe(0)
})

it('gives way to worktree.setup in a worktree', async () => {
  const project = locked(['a'], {worktree: {setup: 'cp package-lock.json installed'}})
  expect((await project.cli('build --worktree')).exitCode).toBe(0)
  expect(setups(project)).toBe(0)
})

it('blames no task for a setup that fails', async () => {
  const project = locked(['a', 'b'], {setup: 'echo offline; false'}).script({a: {sh: upgrade, say: blocked}})
  expect(await project.cli('build')).toMatchObject({exitCode: 2, all: expect.stringMatching(/setup `.*\noffline/)})
  expect(project.statuses()).toEqual(['blocked', 'pending'])
})

it('installs again what an agent has deleted', async () => {
  const config = {
    setup: 'mkdir -p node_modules; touch node_modules/pad.js',
    qualityGates: ['node -e "require(\'pad\')"'],
  }
  const project = plannedProject(['a'], config)
    .write('.gitignore', 'node_modules\n')
    .write('package.json', {dependencies: {pad: '1'}})
  project
    .commit()
    .script({a: {sh: 'rm -r node_modules; touch a'}})
    .sh(config.setup)
  expect((await project.cli('build')).exitCode).toBe(0)
  expect(project.calls()).toHaveLength(1)
})

it('says that worktree.setup runs, and obeys a request meanwhile', async () => {
  const project = plannedProject(['a', 'b'], {
    worktree: {setup: 'touch "$STAND_IN/installing"; until test -e "$STAND_IN/go"; do sleep 0.05; done'},
  })
  const build = project.cli('build --worktree')
  await project.waitFor('../installing')
  expect((await project.cli('task skip b')).exitCode).toBe(0)
  project.write('../go', '')
  expect((await build).stdout).toMatch(/Running `touch .*` in a worktree/)
  expect(project.calls().map(({task}) => task)).toEqual(['a'])
})
