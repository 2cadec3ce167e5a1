import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {execa} from 'execa'
import {expect, test} from 'vitest'
import {checkout} from '../../../scripts/bundle.js'
import {failureLines, worsened} from '../../../scripts/replay/checks.js'
import {mergeFile} from '../../../scripts/replay/merge-file.js'
import {Scratch} from '../../support/scratch'

const check = `test -z "$PRIVATE" && cmp deps.lock installed && ! grep -r BROKEN src`

/** A bare repository whose check needs its dependencies installed, and fails if the user's environment reaches it. */
function repository(commits) {
  const scratch = new Scratch().write('../home/.gitconfig', '[user]\nname = A\nemail = a@example.com\n')
  const first = {Makefile: 'test:\n\tsh check.sh\n', 'check.sh': check, '.gitignore': 'installed\n', 'deps.lock': '1'}
  scratch.sh('git init -q')
  for (const [subject, files] of Object.entries({start: {...first, 'src/old.js': 'old\n'}, ...commits})) {
    for (const [path, text] of Object.entries(files)) text ? scratch.write(path, text) : scratch.sh(`rm ${path}`)
    scratch.sh(`git add -A && git commit -qm '${subject}'`)
  }
  scratch.sh('git clone -q --bare . ../bare.git')
  return scratch
}

function replay(scratch, ...args) {
  const argv = [join(checkout, 'scripts/replay.js'), '../bare.git', '--setup', 'cp deps.lock installed', ...args]
  const env = {...scratch.env, PRIVATE: 'yes'}
  return execa(process.execPath, argv, {cwd: scratch.dir, env, extendEnv: false, reject: false, all: true})
}

test('a replay lands the sound commits, blames the one that is not, and cleans up', async () => {
  const scratch = repository({
    'feat: add a tip': {'src/tip.js': 'addTip\n', 'src/old.js': null},
    'Write notes': {'notes.txt': 'Nothing yet.\n'},
    'fix(bill): use it': {'src/bill.js': 'addTip()\n'},
    'Update the dependencies': {'deps.lock': '2'},
    'Break it': {'src/broken.js': 'BROKEN\n'},
  })
  const {exitCode, stdout, all} = await replay(scratch, '--json')
  expect(exitCode, all).toBe(0)
  const report = JSON.parse(stdout)
  const [tip, , , update] = report.tasks.map(({id}) => id)
  expect(report).toMatchObject({
    gates: ['make test'],
    landed: 4,
    tasks: [
      {title: 'add a tip', tries: 1, dependsOn: []},
      {title: 'Write notes', tries: 1, dependsOn: []},
      {title: 'use it', tries: 1, dependsOn: [tip]},
      {title: 'Update the dependencies', tries: 1, dependsOn: []},
      {title: 'Break it', dependsOn: [update], originalBreaks: ['make test']},
    ],
    checks: {start: [{passed: true}], last: [{passed: false}], result: [{passed: true}]},
    differing: ['src/broken.js'],
  })
  expect(scratch.sh('ls ../tmp')).not.toContain('ralph-replay')
})

test('a replay fails, and keeps its folder, if a sound commit does not land or a check turns red', async () => {
  const scratch = repository({One: {'src/one.js': 'one\n'}, Two: {'src/two.js': 'two\n'}})
  const {exitCode, all} = await replay(scratch, '--commits=2', '--check', 'test ! -e .ralph-wiggum', '--', '--once')
  expect(exitCode, all).toBe(1)
  expect(all).toContain('Landed: 1 of 2. Tries paid: 1. Flags raised: 0.')
  expect(all).toContain(`${scratch.sh('git rev-parse --short HEAD')} adds no failure, and did not land`)
  expect(all).toContain('`test ! -e .ralph-wiggum` does not say what it said before.')
  expect(existsSync(join(all.match(/folder stays: (.*)/)[1], 'logs/build.log'))).toBe(true)
})

test('a replay stops at a check whose program is missing, and blames no commit', async () => {
  const {exitCode, all} = await replay(repository({One: {'src/one.js': 'one\n'}}), '--commits=1', '--check=no-linter')
  expect(exitCode, all).toBe(1)
  expect(all).toContain('`no-linter` cannot run on the start commit.')
  expect(all).not.toMatch(/Building|did not land/)
})

test.each([
  [['a'], ['a'], []],
  [['a', 'b'], ['b'], []],
  [['a'], ['b'], ['test']],
  [['a'], ['a', 'a'], ['test']],
])('a red check that went from %j to %j counts as worse: %j', (before, after, expected) => {
  const round = (failures) => [{command: 'test', passed: false, failures}]
  expect(worsened(round(before), round(after))).toEqual(expected)
})

test("a linter's finding is a failure, in whichever checkout it was found", () => {
  const output = 'a.go:1:2: no (govet)\n../../work/project/a.go:30:2: no (govet)\n2 issues:'
  expect(failureLines(output)).toEqual(['a.go:N:N: no (govet)', 'a.go:N:N: no (govet)'])
})

test.each([
  ['.prettierignore', 'dist\n', 'dist\n.ralph-wiggum\n', 'dist\nout\n', 'dist\nout\n.ralph-wiggum\n'],
  ['biome.json', '{"a":["**"]}', '{"a":["**","!ours"]}', '{"a":["**","!out"]}', '{"a":["**","!out","!ours"]}'],
])("the stand-in keeps init's line in %s beside the commit's", (name, base, edited, wanted, merged) => {
  const scratch = new Scratch().write(name, edited)
  expect(mergeFile(join(scratch.dir, name), base, wanted)).toBe(merged)
})
