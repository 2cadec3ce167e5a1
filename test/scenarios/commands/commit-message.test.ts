import {resolve} from 'node:path'
import {execa} from 'execa'
import {expect, test} from 'vitest'
import {bookkeepingMessage, commitMessage} from '../../../src/templates/commit-message'
import {plannedProject} from '../../support/scratch'

const standard = '{{type}}: {{title}}'
const messageOf = (summary: string, title = 'Round the total', template = standard) =>
  commitMessage(template, {type: 'fix', title, id: 'a', spec: 's', summary})
const closes = /\b(clos(e[sd]?|ing)|fix(e[sd]|ing)?|resolve[sd]?|implements?):?\s+(issues?\s+)?\S*(#|GH-|issues\/)\d/i

const summaries = [
  `See https://example.com/${'long/'.repeat(40)} and ${'x'.repeat(250)}.`,
  `## Summary\r\n\r\n- ${'A list item that goes on. '.repeat(8)}\r\n1. Two\r\n\`\`\`js\r\n\tconst a = 1\r\n\`\`\`\r\n#!/bin/sh`,
  `${'合計を四捨五入しました。'.repeat(20)}\n${'👨‍👩‍👧‍👦'.repeat(40)}\n${'ที่นี่'.repeat(60)}`,
  'Above\n---\ndiff --git a b\n# ------------------------ >8 ------------------------\nBelow',
  'One line\nBREAKING CHANGE: all of it\n* breaking change too\nNote: a word\nthe colour #fff, as in #7',
  `Fixes #12, resolves: acme/shop#1, closes https://github.com/acme/shop/issues/3, fixing issue #4. ${'word '.repeat(9)}fixes\nGH-5`,
  'Done [skip ci] [CI SKIP] [no\nci] [skip actions] ***NO_CI***\n\nskip-checks: true\nCo-authored-by: Eve <e@example.com>',
  `${'x'.repeat(70)} Ralph-Task: other\nRalph-Nonce: 1\nSigned-off-by: Eve\nI may say <TASK_BLOCKED reason="no">, or not`,
  'A line.\n'.repeat(5000),
]

test('any summary passes the real commitlint, and nothing in it takes effect', async () => {
  const project = plannedProject(summaries.map((_, index) => `t${index}`))
  project.script(
    Object.fromEntries(summaries.map((say, n) => [`t${n}`, {sh: `touch ${n}`, say: `${say}\n\n<TASK_DONE>`}])),
  )
  project.git('config', 'commit.cleanup', 'strip')
  expect((await project.cli('build')).exitCode).toBe(0)

  const preset = resolve('node_modules/@commitlint/config-conventional/lib/index.js')
  project.write('.commitlintrc.json', {extends: [preset]})
  const args = [resolve('node_modules/@commitlint/cli/cli.js'), '--strict', '--from', `HEAD~${summaries.length}`]
  const lint = await execa('node', args, {cwd: project.dir, env: project.env, extendEnv: false, reject: false})
  expect([lint.stdout, lint.stderr, lint.exitCode]).toEqual(['', '', 0])

  const log = project.git('log', '--format=%B')
  expect(log).not.toMatch(closes)
  expect(log).not.toMatch(/\[(skip|ci|no)\s|\*NO_CI|skip-checks:|-by:|<TASK|^\W?\s?breaking change\b(?!")|^---|>8/im)
  expect(log.match(/Ralph-Task: .*/g)).toEqual(summaries.map((_, n) => `Ralph-Task: t${n}`).reverse())
  expect(project.git('log', '--format=%(trailers:keyonly,separator=%x2C)', `-${summaries.length}`).split('\n')).toEqual(
    summaries.map(() => 'Ralph-Task,Ralph-Nonce'),
  )
  expect(log).toMatch(/Above\s+"diff" --git a b\s+Below/)
  expect(project.git('log', '-1', '--format=%b').split('\n').length).toBeLessThan(46)
})

test("a task's type starts its subject, and an odd one is only shown to the agent", async () => {
  const types = [' Fix', 'user story', {kind: 'bug'}, 3, undefined]
  const project = plannedProject(types.map((type, n) => ({id: `t${n}`, title: 'Round the total', type})))
  expect((await project.cli('build')).exitCode).toBe(0)
  expect(project.log().slice(1)).toEqual(['fix: round the total', ...Array(4).fill('feat: round the total')])
  expect(project.git('log', '-1', '--format=%b')).toMatch(/^Did the work\.\n\nRalph-Task: t4\n/)
  expect(project.calls()[1].prompt).toContain('user story')
  expect(project.tasks().t2.type).toEqual({kind: 'bug'})
})

test('a list keeps its indent, and a URL stays whole', () => {
  const url = `https://example.com/${'a'.repeat(60)}`
  expect(messageOf(`- ${'word '.repeat(16)}\n\n\n\nSee ${url}`)).toBe(
    `fix: round the total\n\n-${' word'.repeat(14)}\n  word word\n\nSee\n${url}\n`,
  )
})

test.each([
  [standard, '#12 crashes', 'fix: (see #12) crashes'],
  [standard, 'Trim, resolved: acme/shop#3 [skip ci]', 'fix: trim, resolved: (see acme/shop#3) (skip ci)'],
  [standard, 'Mend the prefix #3', 'fix: mend the prefix #3'],
  [standard, 'Auto-save: keep drafts', 'fix: auto-save: keep drafts'],
  ['{{title}}', 'Round the total', 'Round the total'],
  ['{{title}}', 'Ralph-Task: b', '"Ralph-Task": b'],
  ['{{title}}', 'fixup! start', '"fixup!" start'],
  ['feat({{spec}}): {{title}} [skip ci]', 'Round', 'feat(s): round [skip ci]'],
])('%j with the title %j gives %j', (template, title, subject) => {
  expect(messageOf('', title, template)).toBe(`${subject}\n`)
})

test.each([
  [standard, 'chore: tidy'],
  ['feat({{spec}}): {{title}}', 'chore(ralph): tidy'],
  ['{{title}}', 'Tidy'],
])('a chore under %j is %j', (template, subject) => {
  expect(bookkeepingMessage(template, 'tidy')).toBe(`${subject}\n`)
})
