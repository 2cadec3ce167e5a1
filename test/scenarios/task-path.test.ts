// The scenarios of `npm run test:fast`. Each costs seconds, so the details belong in the other files.
import {expect, it} from 'vitest'
import {plannedProject} from '../support/scratch'

it('a task lands as one commit once every check has stopped objecting', async () => {
  const project = plannedProject(['a'], {protect: ['README.md'], limits: {attemptsPerTask: 4}}).script({
    a: [{sh: 'touch a.txt; echo changed > README.md'}, {sh: 'touch broken'}, {sh: 'rm broken'}, {sh: 'touch b.txt'}],
    'review:a': [{say: '<TASK_BLOCKED reason="Half is missing">'}, {}],
  })
  const {exitCode, all} = await project.cli('build --review')
  expect(exitCode, all).toBe(0)
  const calls = project.calls()
  expect(calls.map(({task}) => task)).toEqual(['a', 'a', 'a', 'review:a', 'a', 'review:a'])
  expect(calls[4].prompt).toContain('Half is missing')
  expect(project.log()).toEqual(['start', 'feat: build a'])
  expect(project.sh('git diff --name-only HEAD~ -- ":!.ralph-wiggum"; git status --porcelain')).toBe('a.txt\nb.txt')
})

it.for(['build', 'build --worktree', 'build --parallel 2'])(
  '%s parks the work of a blocked task and lands the other',
  async (command) => {
    const project = plannedProject(['a', {id: 'b', dependsOn: []}]).script({
      a: {sh: 'touch half', say: '<TASK_BLOCKED reason="Needs a key">'},
    })
    const {exitCode, all} = await project.cli(command)
    expect(exitCode, all).toBe(3)
    expect(project.git('ls-tree', '--name-only', 'ralph/parked/a', 'half')).toBe('half')
    const landed = project.git('log', '--branches', '--format=%H', '--grep=^feat: build b')
    expect(project.git('ls-tree', '--name-only', landed, 'b.txt', 'half')).toBe('b.txt')
  },
)
