import {symlinkSync} from 'node:fs'
import {describe, expect, it} from 'vitest'
import which from 'which'
import {withTools} from '../../support/real-tools'
import {planFile, plannedProject, Scratch} from '../../support/scratch'

const untidy = {'*': {sh: 'echo "const  $RALPH_TASK_ID = 1" > $RALPH_TASK_ID.js', say: 'Did *it* in a_b.\n<TASK_DONE>'}}
const seeing = {qualityGates: ['cat *.js >> "$STAND_IN/judged" 2>/dev/null; true']}
const modes = ['build', 'build --parallel 2']
const hooked = (script, config = seeing) =>
  withTools(plannedProject(['a', 'b'], config), 'prettier').write(
    '.git/hooks/pre-commit',
    `#!/bin/sh\n${script}`,
    0o755,
  )

async function expectTidyNight(project, command) {
  const result = await project.script(untidy).cli(command)
  expect(result.exitCode, result.all).toBe(0)
  expect(project.calls()).toHaveLength(2)
  expect(result.all).not.toMatch(/Undid|Kept the edits|not committed/)
  expect(project.sh('git status --porcelain; git show HEAD:a.js HEAD:b.js')).toBe('const a = 1;\nconst b = 1;')
  expect(project.read('../judged')).toContain('const b = 1;')
  expect(project.sh('prettier --list-different --ignore-unknown $(git ls-files) || true')).toBe('')
  expect(project.read('.ralph-wiggum/PROGRESS.md').match(/done \w/g)).toEqual(['done a', 'done b'])
}

describe.each(modes)('%s', (command) => {
  const write = 'prettier --write --ignore-unknown $(git ls-files) >/dev/null'
  it.each([
    ['formats and stages', `${write}; git add -u`],
    ['formats without staging', write],
    ['formats and fails for it', `${write}; git diff --quiet || { echo files were modified by this hook; exit 1; }`],
  ])('checks and commits what a hook %s', (_, script) => expectTidyNight(hooked(script), command))

  it('fails the try when what the hook made of the work is red, and commits none of it', async () => {
    const project = hooked('test ! -e a.txt || { touch broken; git add broken; }', {limits: {attemptsPerTask: 1}})
    expect((await project.cli(command)).exitCode).toBe(3)
    expect(project.statuses()).toEqual(['failed', 'completed'])
    expect(project.tasks().a.blockedReason).toContain('After a git hook rewrote broken')
    expect(project.sh('git status --porcelain; git log main --format=%H -- broken')).toBe('')
  })

  it('lands under a hook that rewrites a file every time', async () => {
    const project = hooked('echo x >> stamp; git add stamp')
    expect((await project.cli(command)).exitCode).toBe(0)
    expect(project.sh('git status --porcelain; git show HEAD:stamp')).toBe('x\nx')
  })

  it('works with the real husky and lint-staged', async () => {
    const project = withTools(plannedProject(['a', 'b'], seeing), 'prettier', 'husky', 'lint-staged')
    project
      .write('.lintstagedrc', {'*': 'prettier --write --ignore-unknown'})
      .write('.husky/pre-commit', 'lint-staged\n')
    project.sh('prettier --write . && git add -A && git commit -qm hooks && husky')
    await expectTidyNight(project, command)
  })
})

it('works with the real pre-commit', async ({skip}) => {
  const program = which.sync('pre-commit', {nothrow: true})
  skip(!program && process.env.CI !== 'true', 'pre-commit is not installed')
  const project = withTools(plannedProject(['a', 'b'], seeing), 'prettier')
  symlinkSync(program, `${project.bin}/pre-commit`)
  const hooks = [{id: 'prettier', name: 'prettier', entry: 'prettier --write --ignore-unknown', language: 'system'}]
  project.write('.pre-commit-config.yaml', {repos: [{repo: 'local', hooks}]})
  project.sh('prettier --write . && git add -A && git commit -qm hooks && pre-commit install')
  await expectTidyNight(project, 'build')
})

it("survives lint-staged's refusal of a commit that its formatter has emptied", async () => {
  const project = withTools(plannedProject(['a']), 'prettier', 'lint-staged')
  project.write('.lintstagedrc', {'*.json': 'prettier --write'}).sh('prettier --write .')
  project.commit().write('.git/hooks/pre-commit', '#!/bin/sh\nlint-staged', 0o755)
  project.write(planFile, project.read(planFile).replaceAll('  ', '\t'))
  const result = await project.cli('build')
  expect(result.exitCode, result.all).toBe(0)
  expect(result.all).not.toContain('not committed')
  expect(project.sh('git status --porcelain; git log -2 --format=%s')).toBe('feat: build a\nstart')
})

it('does not take a spec that a hook has formatted for a changed one', async () => {
  const project = hooked('prettier --write .ralph-wiggum/specs >/dev/null; git add -u')
  project.write('.ralph-wiggum/specs/cart.md', '# Cart\n* one\n* two *words*\n')
  await project.cli('plan')
  await project.cli('build --once')
  expect(project.read('.ralph-wiggum/specs/cart.md')).toContain('- two _words_')
  expect((await project.cli('spec list')).stdout).toContain('in progress')
})

it('pays no further try for a hook that objects only to our files', async () => {
  const project = hooked('prettier --check .ralph-wiggum/PROGRESS.md').script(untidy)
  expect(await project.cli('build')).toMatchObject({exitCode: 2, all: expect.stringContaining('.prettierignore')})
  expect(project.calls()).toHaveLength(1)
  expect(project.statuses()).toEqual(['pending', 'pending'])
  expect(project.sh('git ls-tree --name-only ralph/parked/a a.js')).toBe('a.js')
})

it('is not stopped by a linter that is handed only files which it was told to skip', async () => {
  const project = withTools(new Scratch(), 'biome', 'lint-staged').gitInit().write('biome.json', '{}\n')
  project
    .write('.lintstagedrc', {'*.json': 'biome check'})
    .commit()
    .write('.git/hooks/pre-commit', '#!/bin/sh\nlint-staged', 0o755)
  await project.cli('init -y --gate true')
  await project.cli('task add More')
  const result = await project.cli('build')
  expect(result.exitCode, result.all).toBe(0)
  expect(project.log()).toEqual(['start', 'chore: set up ralph-wiggum-cli', 'feat: more'])
  expect(project.sh('git status --porcelain')).toBe('')
})
