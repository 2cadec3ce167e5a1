import {describe, expect, it} from 'vitest'
import {withTools} from '../../support/real-tools'
import {planFile, plannedProject, Scratch} from '../../support/scratch'

const plan = {specs: [{id: 'cart', file: 'specs/cart.md', tasks: ['a', 'b'].map((id) => ({id, title: `Build ${id}`}))}]}

async function setUp(...flags) {
  const project = withTools(new Scratch(), 'prettier').gitInit().write('README.md', '# Shop\n').commit()
  const result = await project.cli(['init', '-y', '--gate', 'prettier --check .', ...flags])
  expect(result.exitCode, result.all).toBe(0)
  return project.write('.ralph-wiggum/specs/cart.md', '# Cart\n').write(planFile, plan)
}

it.each(['build', 'build --worktree', 'build --parallel 2'])(
  "%s commits the scaffold, the plan and init's lines apart from any task",
  async (command) => {
    const project = await setUp()
    const result = await project.cli(command)
    expect(result.exitCode, result.all).toBe(0)
    for (const {merge} of (await project.status()).unmerged) project.sh(merge)
    expect(project.log()).toEqual(['start', 'chore: set up ralph-wiggum-cli', 'feat: build a', 'feat: build b'])
    expect(project.sh('git show --name-only --format= HEAD~')).toBe(`.ralph-wiggum/PROGRESS.md\n${planFile}\na.txt`)
    expect(project.sh('git show --name-only --format= HEAD~2')).toContain('.prettierignore')
    expect(project.sh('git status --porcelain; prettier --list-different .')).toBe('')
  },
)

it("takes a later edit to init's lines for the user's", async () => {
  const project = await setUp()
  project.sh('echo dist >> .prettierignore')
  expect(await project.cli('build')).toMatchObject({exitCode: 2, stderr: expect.stringContaining('.prettierignore')})
})

it('commits a changed plan apart from any task', async () => {
  const project = plannedProject(['a'])
  await project.cli('task add More')
  await project.cli('build')
  expect(project.log()).toEqual(['start', 'chore: update the plan', 'feat: build a', 'feat: more'])
})

describe('after init --local', () => {
  it.each(['build', 'build --worktree', 'build --parallel 2', 'build --worktree --parallel 2'])(
    '%s puts nothing of ours in git, and survives a crash',
    async (command) => {
      const project = await setUp('--local')
      project.script({
        b: [{sh: 'cp .ralph-wiggum/specs/cart.md half; touch "$STAND_IN/working"; sleep 300'}, {sh: 'true'}],
      })
      const build = project.cli(command)
      await project.waitFor('../working')
      build.kill('SIGKILL')
      await build
      const result = await project.cli(command)
      expect(result.exitCode, result.all).toBe(0)
      expect(project.statuses()).toEqual(['completed', 'completed'])
      expect(project.calls()).toHaveLength(3)
      for (const {merge} of (await project.status()).unmerged) project.sh(merge)
      expect(project.log()).toEqual(['start', 'feat: build a', 'feat: build b'])
      expect(project.sh('git status --porcelain; git ls-files')).toBe('README.md\na.txt\nhalf')
    },
  )

  it('builds nothing in the checkout that needs work on an unmerged branch', async () => {
    const project = await setUp('--local')
    await project.cli('build --worktree --once')
    expect(await project.cli('build')).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('git merge ralph/work/main'),
    })
    project.sh('git merge ralph/work/main')
    expect((await project.cli('build')).exitCode).toBe(0)
  })

  it('keeps a task that the user writes into the plan during a run in a worktree', async () => {
    const project = await setUp('--local')
    const more = {specs: [...plan.specs, {id: 'more', tasks: [{id: 'c', title: 'C'}]}]}
    project
      .write('../more.json', more)
      .script({a: {sh: `touch a; cp "$STAND_IN/more.json" "${project.dir}/${planFile}"`}})
    await project.cli('build --worktree')
    expect(project.statuses()).toEqual(['completed', 'completed', 'pending'])
  })
})
