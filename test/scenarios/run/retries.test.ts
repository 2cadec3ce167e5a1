import {expect, test} from 'vitest'
import {plannedProject} from '../../support/scratch'

const gate = {qualityGates: ['! cat broken']}
const breaks = (output: string, sh = ':', words = `I tried ${output}.`) => ({
  sh: `echo ${output} > broken; ${sh}`,
  say: `${words}\n\n<TASK_DONE>`,
})
const stuck = [breaks('same', 'touch first; echo more >> README.md'), breaks('same', 'touch second')]
const filesOn = (scratch, branch) => scratch.sh(`git diff --name-only main...${branch}`).split('\n')

test("a retry hears the last try's words and files, and a line on each before it, within bounds", async () => {
  const flood = breaks('beta', 'for n in $(seq 300); do touch file-$n; done', `${'word '.repeat(9000)}The end.`)
  const scratch = plannedProject(['a'], gate).script({a: [breaks('alpha'), flood, {sh: 'rm broken'}]})
  await scratch.cli('build')
  const [first, second, third] = scratch.calls().map(({prompt}) => prompt)
  expect(second).toMatch(/last words:\n\n```\nI tried alpha\.\n```\n\nFiles changed so far: broken\n/)
  expect(third).toMatch(/The end\..*and 281 more.*\n- Try 1: [^\n]*cat broken[^\n]*I tried alpha/s)
  expect(third.length - first.length).toBeLessThan(2000)
  expect([scratch.statuses(), scratch.has('file-1')]).toEqual([['completed'], true])
})

test.for(['build', 'build --parallel 2'])('after two like failures, %s starts the last try afresh', async (command) => {
  const scratch = plannedProject(['a'], gate).script({a: [...stuck, {sh: 'touch third'}]})
  const build = await scratch.cli(command)
  expect(scratch.statuses(), build.all).toEqual(['completed'])
  expect(['first', 'second', 'third'].map((file) => scratch.has(file))).toEqual([false, false, true])
  expect(scratch.read('README.md')).toBe('# Shop\n')
  expect(filesOn(scratch, 'ralph/abandoned/a')).toEqual(['README.md', 'broken', 'first', 'second'])
  const {prompt} = scratch.calls()[2]
  expect(prompt).toMatch(/cat broken.*git diff HEAD\.\.\.ralph\/abandoned\/a/s)
  expect(prompt).not.toContain('work that is in place')
  expect(scratch.sh("git branch --list 'ralph/parked/*'")).toBe('')
})

test('abandoned work outlasts a later parking, and a later abandoning', async () => {
  const scratch = plannedProject(['a'], gate).script({a: [...stuck, breaks('same', 'touch third')]})
  await scratch.cli('build')
  expect(filesOn(scratch, 'ralph/parked/a')).toEqual(['broken', 'third'])
  expect(filesOn(scratch, 'ralph/abandoned/a')).toContain('second')
  const earlier = scratch.git('rev-parse', 'ralph/abandoned/a')
  await scratch.cli('build --retry')
  expect(filesOn(scratch, 'ralph/abandoned/a')).toEqual(['broken', 'third'])
  expect(scratch.git('rev-list', 'ralph/abandoned/a')).toContain(earlier)
})

test.for(['parked', 'abandoned'])('a kill as the %s branch is written loses no work', async (kind) => {
  const scratch = plannedProject(['a'], gate).script({a: [...stuck, {sh: 'rm broken'}]})
  const killsOnce = `#!/bin/sh
/usr/bin/git "$@"; status=$?
case "$*" in *"update-ref refs/heads/ralph/${kind}/a"*) rm "$0"; kill -9 $PPID;; esac
exit $status
`
  scratch.write('../bin/git', killsOnce, 0o755)
  expect((await scratch.cli('build')).signal).toBe('SIGKILL')
  const build = await scratch.cli('build')
  expect(scratch.statuses(), build.all).toEqual(['completed'])
  expect(scratch.git('ls-files', 'first', 'second')).toBe('first\nsecond')
})
