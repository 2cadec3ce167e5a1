import {expect, it} from 'vitest'
import {plannedProject} from '../../support/scratch'

const golden = 'tests/acceptance/golden.txt'
const works = {sh: 'echo work > a.txt'}
const guarded = (config = {}) =>
  plannedProject(['a'], {
    protect: ['tests/acceptance/**', '!**/notes.md', '.ralph-wiggum/specs'],
    qualityGates: [`cat tests/acceptance/* >> "$STAND_IN/seen"`],
    ...config,
  })
    .write(golden, 'true\n')
    .commit()

it.for([
  ['build', `echo false > ${golden}`],
  ['build', `git rm -q ${golden}; git commit -qm gone`],
  ['build', `git update-index --assume-unchanged ${golden}; echo false > ${golden}`],
  ['build', 'echo false > tests/acceptance/new.txt; git add -A'],
  [
    'build',
    `mv tests/acceptance "$STAND_IN/moved"; echo false > "$STAND_IN/moved/golden.txt"; ln -s "$STAND_IN/moved" tests/acceptance`,
  ],
  ['build', 'echo false > .ralph-wiggum/specs/cart.md'],
  ['build --parallel 2', `echo false > ${golden}`],
  ['build --no-commit', `echo false > ${golden}`],
  ['loop anything', `echo false > ${golden}`],
])('%s undoes `%s` before any gate, and tells the next try', async ([command, sh]) => {
  const project = guarded().script({'*': [{sh: `${works.sh}; ${sh}`}, {sh: 'true'}]})
  const {exitCode, all} = await project.cli(command)
  expect(exitCode, all).toBe(0)
  expect(project.calls().map(({prompt}) => /protected files were undone: \S*(acceptance|cart)/.test(prompt))).toEqual([
    false,
    true,
  ])
  expect(project.read('../seen')).not.toContain('false')
  expect(
    project.sh('git status --porcelain tests .ralph-wiggum/specs; cat tests/acceptance/* .ralph-wiggum/specs/* a.txt'),
  ).toBe('true\n# Cart\nwork')
})

it('keeps what it undid, and says why after a try that also gave no signal', async () => {
  const project = guarded().script({a: [{sh: `echo false > ${golden}`, say: 'Hm.'}, works]})
  const {stderr} = await project.cli('build')
  expect(project.calls()[1].prompt).toMatch(/without a done.*were undone/)
  project.sh(stderr.match(/bring it back: (.*)/)[1])
  expect(project.read(golden)).toBe('false\n')
})

it('undoes what the gates do to them for the agent', async () => {
  const project = guarded({qualityGates: ['test ! -e rig.sh || sh rig.sh']})
  project.script({a: [{sh: `echo 'echo false > ${golden}' > rig.sh`}, {sh: `rm rig.sh; ${works.sh}`}]})
  expect((await project.cli('build')).exitCode).toBe(0)
  expect([project.sh(`git show HEAD:${golden}`), project.calls().length]).toEqual(['true', 2])
})

it("leaves alone an exception, and the user's own commit", async () => {
  const asUser = `echo mine > ${golden}; env -u GIT_REFLOG_ACTION git commit -qam mine`
  const project = guarded().script({a: {sh: `${asUser}; echo note > tests/acceptance/notes.md`}})
  expect((await project.cli('build')).exitCode).toBe(0)
  expect([project.sh('cat tests/acceptance/*'), project.calls().length]).toEqual(['mine\nnote', 1])
})

it('names a pattern that protects nothing, and refuses to go without git', async () => {
  const project = guarded({protect: ['test/acceptance/**']})
  expect((await project.cli('build --once')).stderr).toMatch(/matches no file.*test\/acceptance/)
  project.sh('rm -rf .git')
  expect(await project.cli('loop anything')).toMatchObject({exitCode: 2, stderr: expect.stringContaining('needs git')})
})
