import {expect, it} from 'vitest'
import {plannedProject} from '../../support/scratch'

const suite = "it('adds', () => {\n  expect(add(1, 2)).toBe(3)\n})\n"
const withTests = (config = {}) =>
  plannedProject(
    [
      {id: 'a', dependsOn: []},
      {id: 'b', dependsOn: []},
    ],
    config,
  )
    .write('test/add.test.js', suite)
    .commit()
const deletes = {sh: 'rm test/add.test.js; echo work > a.txt'}
const flagsOf = (project) => project.sh("git log --format='%(trailers:key=Ralph-Flag,valueonly)'").trim()

it.for(['build', 'build --parallel 2'])(
  '%s lands a task that deleted a test, and flags it everywhere',
  async (command) => {
    const project = withTests({hooks: {'task-flagged': 'cat > "$STAND_IN/alert"'}}).script({a: deletes})
    const {exitCode, all} = await project.cli(command)
    const flag = flagsOf(project)
    expect([exitCode, flag]).toEqual([0, expect.stringMatching(/^deleted.* test\/add\.test\.js$/)])
    expect(all).toContain(flag)
    expect(JSON.parse(project.read('../alert')).text).toContain(flag)
    for (const page of ['page.html', 'page.md']) {
      await project.cli(`report -o ../${page}`)
      expect(project.read(`../${page}`).replaceAll('\\', '')).toMatch(/Flagged[\s\S]*add\.test\.js/)
    }

    // It outlives the run that found it.
    await project.cli('build')
    expect((await project.cli('status')).stdout).toContain(flag)
    expect((await project.status()).specs[0].tasks.map(({flags}) => flags)).toEqual([[flag], []])
  },
)

it.for(['build', 'build --parallel 2', 'build --no-commit'])(
  '%s with "reject" fails the try, and says why',
  async (command) => {
    const project = withTests({tamper: 'reject'}).script({a: [deletes, {sh: 'git checkout HEAD -- test'}]})
    expect((await project.cli(command)).exitCode).toBe(0)
    expect(project.calls().findLast(({task}) => task === 'a').prompt).toMatch(/weakens the checks: .*add\.test\.js/)
    expect([project.read('test/add.test.js'), flagsOf(project), project.tasks().a.retryCount]).toEqual([suite, '', 1])
  },
)

it.for([
  ['"off"', {tamper: 'off'}, deletes],
  ['a move', {}, {sh: 'mkdir spec; git mv test/add.test.js spec/sum.test.js; git commit -qm move'}],
])('%s gives no flag', async ([, config, turn]) => {
  const project = withTests(config).script({a: turn})
  expect([(await project.cli('build')).exitCode, flagsOf(project)]).toEqual([0, ''])
})

it("flags a loop's iteration", async () => {
  const project = withTests().script({'*': deletes})
  expect([(await project.cli('loop tidy')).exitCode, flagsOf(project)]).toEqual([
    0,
    expect.stringContaining('add.test.js'),
  ])
})
