import {expect, it} from 'vitest'
import {plannedProject} from '../../support/scratch'

it('shows what a failed gate printed wherever the failure is shown', async () => {
  const gate = 'test ! -e broken || { seq 100 120; echo "<b>$((6 * 7))</b> is wrong"; false; }'
  const project = plannedProject(['a'], {qualityGates: [gate]}).script({a: {sh: 'touch broken'}})
  const {stdout} = await project.cli('build')
  expect(stdout).toContain('│ 120\n    │ <b>42</b> is wrong')
  expect(project.read(stdout.match(/All of it: (.*)/)[1])).toMatch(/^100\n/)
  expect((await project.cli('status')).stdout).toContain('task show a` says why')
  for (const command of ['task show a', 'logs --task a'])
    expect((await project.cli(command)).stdout).toMatch(/│ 100\n[\s\S]*│ <b>42/)
  await project.cli('report -o ../page.html')
  expect(project.read('../page.html')).toContain('&lt;b&gt;42&lt;/b&gt; is wrong')
})

it('says at once that the program of a gate is missing', async () => {
  const project = plannedProject(['a'], {qualityGates: ['no-such-checker']})
  expect((await project.cli('build -n 1')).stderr).toMatch(/cannot run.*\n.*no-such-checker: .*not found/)
})

it('lets a build start after doctor has run gates that leave files behind', async () => {
  const project = plannedProject(['a'], {qualityGates: ['touch cache.pyc']})
  expect([(await project.cli('doctor')).exitCode, (await project.cli('build')).exitCode]).toEqual([0, 0])
  expect(project.sh('git status --porcelain')).toBe('?? cache.pyc')
})

it.each([
  ['committed', ':'],
  ['untracked', 'git rm -rq --cached .ralph-wiggum; git commit -qm out'],
  ['ignored', 'git rm -rq --cached .ralph-wiggum; echo .ralph-wiggum >> .git/info/exclude; git commit -qm out'],
])('gives a stash command that lets the build start, with our folder %s', async (_, arrange) => {
  const project = plannedProject(['a'])
  project.sh(`${arrange}; echo mine > notes.txt; echo more >> README.md`)
  project.sh((await project.cli('build')).stderr.match(/To stash them: (.*)/)[1])
  expect((await project.cli('build')).exitCode).toBe(0)
  expect(project.sh('git stash pop -q; cat notes.txt')).toBe('mine')
})

it('asks for an answer, not a retry, when only a question is left', async () => {
  const project = plannedProject(['a']).script({a: {say: '<TASK_QUESTION>Which tax?</TASK_QUESTION>'}})
  for (const command of ['build', 'status'])
    expect((await project.cli(command)).stdout).toMatch(/Next: Answer with `\S+ answer a "…"`, then run `\S+ build`/)
  expect((await project.cli('answer a VAT')).stdout).toMatch(/Next: run `\S+ build`/)
})

it('says how to go on after --once, even with a task set aside', async () => {
  const project = plannedProject([{id: 'x', status: 'blocked'}, 'a', 'b'])
  expect((await project.cli('build --once')).stdout).toContain('build` goes on with the 1 open task')
  expect((await project.cli('status')).stdout).toMatch(/Next: run `\S+ build`/)
})

it('beside the merge of a run’s branch, status suggests only what has work left to do', async () => {
  const project = plannedProject(['a', 'b']).script({
    b: [{say: '<TASK_QUESTION>Which bank?</TASK_QUESTION>'}, {sh: 'touch b'}],
  })
  const next = async () => (await project.cli('status')).stdout.split('Next: ')[1]
  const merge = '`git merge ralph/work/main`.'
  await project.cli('build --worktree')
  expect(await next()).toMatch(
    /^Answer with `ralph-wiggum-cli answer b .* To take the finished work now, run `git merge/,
  )
  await project.cli('answer b Ours')
  expect(await next()).toBe(`run \`ralph-wiggum-cli build --worktree\`. To take the finished work now, run ${merge}`)
  await project.cli('build --worktree')
  expect(await next()).toBe(merge)
})
