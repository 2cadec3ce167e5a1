import {expect, test} from 'vitest'
import {onGitHub, withGh, withRemote} from '../../support/github'
import {plannedProject, Scratch} from '../../support/scratch'

const bare = () => new Scratch().gitInit().write('README.md', '').commit()
const red = {sh: 'echo first > early', say: 'More to do.'}
const loop = (...flags: string[]) => ['loop', 'Make it work', '--gate', 'test -e ok', ...flags]

test('a loop pushes nothing until the gates pass, even if the passing iteration changes nothing', async () => {
  const project = withRemote(bare()).script({'*': [red, {sh: 'touch ok', say: 'More to do.'}, {sh: 'true'}]})
  const start = project.git('rev-parse', 'HEAD')
  const pushed = () => project.git('--git-dir=../remote.git', 'rev-parse', 'night')
  const capped = await project.cli(loop('--branch', 'night', '--push', '-n', '1'))
  expect([capped.exitCode, pushed()], capped.all).toEqual([4, start])
  const met = await project.cli(loop('--push'))
  expect([met.exitCode, pushed()], met.all).toEqual([0, project.git('rev-parse', 'night')])
})

withGh('a loop with no init is reviewed as a whole in a worktree, and proposed', async () => {
  const project = bare().script({
    '*': [red, {sh: 'touch ok'}, {sh: 'touch mended'}],
    'review:*': [{say: '<TASK_BLOCKED reason="It lacks mending">'}, {}],
  })
  const api = await onGitHub(project)
  const result = await project.cli(loop('--worktree', '--branch', 'night', '--review', '--pr'))
  expect(result.exitCode, result.all).toBe(0)
  const prompts = project.calls().map(({prompt}) => prompt)
  expect(prompts[2]).toMatch(/independent reviewer.*Make it work.*\+first/s)
  expect(prompts[3]).toContain('It lacks mending')
  expect(project.sh('ls -A; git status --porcelain')).toBe('.git\nREADME.md')
  expect(project.sh('git --git-dir=../remote.git ls-tree --name-only night')).toBe('README.md\nearly\nmended\nok')
  expect(api.pulls).toMatchObject([{title: 'Make it work', body: expect.stringContaining('[x]')}])
})

test('--no-questions hands a question back once, and shows the assumption', async () => {
  const asks = {say: '<TASK_QUESTION>Which currency?</TASK_QUESTION>'}
  const decides = {sh: 'touch a', say: '<ASSUMPTION>Prices are in euros</ASSUMPTION>\nAdd prices.\n<TASK_DONE>'}
  const project = plannedProject([{id: 'a'}, {id: 'b'}]).script({a: [asks, decides], b: asks})
  await project.cli('build --no-questions')
  const prompts = project.calls().map(({prompt}) => prompt)
  expect(prompts).toHaveLength(4)
  expect(prompts[0]).toContain('Ask nothing')
  expect(prompts[0]).not.toContain('TASK_QUESTION')
  expect(prompts[1]).toMatch(/Decide for yourself.*Which currency/s)
  expect(project.tasks()).toMatchObject({a: {status: 'completed'}, b: {question: 'Which currency?'}})
  expect((await project.cli('task show a')).stdout).toMatch(/The agent assumed\n.*Prices are in euros/)
  expect(project.read('.ralph-wiggum/PROGRESS.md')).toContain('Assumed: Prices are in euros. Add prices.')
  const {tasks} = JSON.parse((await project.cli('report --json')).stdout)
  expect(tasks[0].attention).toEqual([{kind: 'assumed', why: 'Prices are in euros'}])
})

test.each(['--json', '--dry-run'])('--codex-goal is refused for Codex, with the reason (%s)', async (flag) => {
  const project = bare().write('../bin/codex', '#!/bin/sh\n', 0o755)
  const result = await project.cli(loop('--codex-goal', '--agent', 'codex', flag))
  expect(result.exitCode).toBe(2)
  expect(result.all).toContain('--goal does not work with Codex')
})

test('a loop in a worktree of a project leaves the checkout alone, and reports what it assumed', async () => {
  const turn = {sh: 'touch ok', say: '<ASSUMPTION>Empty will do</ASSUMPTION>\n<TASK_DONE>'}
  const project = withRemote(plannedProject([{id: 'a'}])).script({'*': turn})
  const result = await project.cli(loop('--worktree', '--branch', 'night', '--push', '--no-questions'))
  expect(result.exitCode, result.all).toBe(0)
  expect(project.calls()[0].prompt).toContain('Ask nothing')
  expect(project.git('status', '--porcelain')).toBe('')
  expect(project.git('--git-dir=../remote.git', 'log', 'night')).toContain('Assumed: Empty will do')
  expect((await project.cli('report --json')).stdout).toContain('Empty will do')
})
