import {readdirSync} from 'node:fs'
import {describe, expect, test} from 'vitest'
import {pullRequestText} from '../../../src/publish/pull-request-text'
import {planFile, plannedProject} from '../../support/scratch'

const biting = (id) => `mkdir -p tests; echo new > ${id}.txt; echo 'grep -q new ${id}.txt' > tests/${id}.sh`
const toothless = (id) => `mkdir -p tests; echo new > ${id}.txt; echo true > tests/${id}.sh`
const task = (id, more = {}) => ({id, verify: [`sh tests/${id}.sh`], ...more})
const proofs = async (project) => (await project.status()).specs[0].tasks.map(({proof}) => proof)
const modes = ['build', 'build --worktree', 'build --parallel 2']

async function built(project, sh, command = 'build') {
  const {exitCode, all} = await project.script({a: {sh}}).cli(command)
  expect(exitCode, all).toBe(0)
  return {all, proof: (await proofs(project))[0]}
}

describe.each(modes)('%s', (command) => {
  test('labels each task', async () => {
    const project = plannedProject([task('a'), task('b'), task('c', {type: 'refactor'}), 'd'])
    project.write('a.txt', 'old\n').commit()
    project.script({a: {sh: biting('a')}, b: {sh: toothless('b')}, c: {sh: toothless('c')}})
    const {exitCode, all} = await project.cli(command)
    expect(exitCode, all).toBe(0)
    expect(await proofs(project)).toEqual(['proven', 'unproven', null, null])
    expect(all).toMatch(/Build a.* proven/)
    expect(all).toMatch(/Build b.* unproven/)
  })

  test('require fails an unproven try, and tells the next why', async () => {
    const project = plannedProject([task('a')], {proof: 'require'})
    const {exitCode, all} = await project.script({a: [{sh: toothless('a')}, {sh: biting('a')}]}).cli(command)
    expect(exitCode, all).toBe(0)
    expect(project.calls()[1].prompt).toContain('`sh tests/a.sh` still passes with the change to a.txt taken out')
    expect(await proofs(project)).toEqual(['proven'])
  })

  test('a kill while the work is taken out loses nothing', async () => {
    const pause = 'test -e "$STAND_IN/paused" || { touch "$STAND_IN/paused"; sleep 60; }'
    const project = plannedProject([{id: 'a', verify: [`grep -q precious a.txt || { ${pause}; false; }`]}])
    const run = project.script({a: [{sh: 'echo precious > a.txt'}, {sh: 'cp a.txt found.txt'}]}).cli(command)
    await project.waitFor('../paused')
    run.kill('SIGKILL')
    await run
    expect(await proofs(project)).toEqual([null])
    const {exitCode, all} = await project.cli(command)
    expect(exitCode, all).toBe(0)
    expect(project.git('log', '--all', '-p', '--', 'found.txt')).toContain('+precious')
    expect(await proofs(project)).toEqual(['proven'])
    expect(readdirSync(project.env.TMPDIR)).toEqual([])
  })
})

test('task show and the report say it, and a retry forgets it', async () => {
  const project = plannedProject([{id: 'a', verify: ['true']}])
  await built(project, 'echo new > a.txt')
  expect((await project.cli('task show a')).stdout).toContain('unproven: its verify passes without the work too')
  expect(JSON.parse((await project.cli('report --json')).stdout).tasks[0].proof).toBe('unproven')
  await project.cli('report --output ../report.md')
  expect(project.read('../report.md')).toContain('unproven: its verify')
  await project.cli('task retry a')
  expect(project.tasks().a).not.toHaveProperty('proof')
})

test('a pull request labels the tasks that a run has landed', () => {
  const done = {title: 'Add tax', status: 'completed', proof: 'proven'}
  const tasks = [done, {...done, proof: 'unproven'}, {...done, completedBy: 'user'}, {...done, status: 'pending'}]
  const {body} = pullRequestText(
    tasks.map((task) => ({spec: {id: 'cart'}, task})),
    (text) => text,
  )
  expect(body.match(/(?<=`: ).*/g)).toEqual(['done, proven', 'done, unproven', 'done', 'to do'])
})

test('off runs verify once', async () => {
  const project = plannedProject([{id: 'a', verify: ['echo ran >> "$STAND_IN/runs"']}], {proof: 'off'})
  expect((await built(project, 'echo new > a.txt')).proof).toBeNull()
  expect(project.read('../runs')).toBe('ran\n')
})

describe('no false verdict', () => {
  test.for([
    ['a new verify script', 'sh check.sh', 'echo new > a.txt; echo true > check.sh', 'unproven'],
    ['a new fixture', 'cat testdata/x', 'mkdir testdata; echo x > testdata/x; echo new > a.txt', 'unproven'],
    ['only tests', 'sh tests/a.sh', 'mkdir tests; echo true > tests/a.sh', 'unproven'],
    ['a deleted file', 'test ! -e README.md', 'rm README.md', 'proven'],
    ['a script that may be the work', 'sh cli.sh', 'echo true > cli.sh; echo new > a.txt', null],
    ['a verify that fails in any copy', 'test -e ../script.json', 'echo new > a.txt', null],
  ])('%s', async ([, verify, sh, expected]) => {
    expect((await built(plannedProject([{id: 'a', verify: [verify]}]), sh)).proof).toBe(expected)
  })

  test('a timeout, which require lets through', async () => {
    const config = {proof: 'require', limits: {gateTimeout: '3s'}}
    const project = plannedProject([{id: 'a', verify: ['test -e a.txt || sleep 60']}], config)
    const {all, proof} = await built(project, 'echo new > a.txt')
    expect(proof).toBeNull()
    expect(all).toContain('without the work, its verify timed out')
  })

  test('an absolute path', async () => {
    const project = plannedProject(['a'])
    const plan = JSON.parse(project.read(planFile))
    plan.specs[0].tasks[0].verify = [`test -e '${project.dir}/a.txt'`]
    expect((await built(project.write(planFile, plan).commit(), 'echo new > a.txt')).proof).toBeNull()
  })

  test('a linked package and build output, which stay as the work left them', async () => {
    const verify = 'mkdir -p dist; cat node_modules/lib/a.txt | tee node_modules/last > dist/a; grep -q new dist/a'
    const project = plannedProject([{id: 'a', verify: [verify]}])
    project.write('.gitignore', 'node_modules\ndist\n').write('lib/a.txt', 'old\n').commit()
    project.sh('mkdir node_modules; ln -s "$PWD/lib" node_modules/lib')
    expect((await built(project, 'echo new > lib/a.txt; mkdir dist; cp lib/a.txt dist/a')).proof).toBe('proven')
    expect([project.read('dist/a'), project.read('node_modules/last')]).toEqual(['new\n', 'new\n'])
  })

  test('build output that verify does not rebuild', async () => {
    const project = plannedProject([{id: 'a', verify: ['grep -q new dist/a']}])
    project.write('.gitignore', 'dist\n').commit()
    expect((await built(project, 'echo new > a.txt; mkdir dist; cp a.txt dist/a')).proof).toBeNull()
  })

  test('an editable install', async () => {
    const project = plannedProject([{id: 'a', verify: ['.venv/bin/python -B -c "import shop; assert shop.tax == 2"']}])
    project.write('.gitignore', '.venv\n').write('src/shop/__init__.py', 'tax = 1\n').commit()
    project.sh(
      'python3 -m venv --without-pip .venv; for d in .venv/lib/*/site-packages; do echo "$PWD/src" > $d/a.pth; done',
    )
    expect((await built(project, 'echo "tax = 2" > src/shop/__init__.py')).proof).toBe('proven')
  })

  test('tests in a Rust source file stay while its code goes', async () => {
    const project = plannedProject([{id: 'a', verify: ['! grep -q "fn taxes" lib.rs || grep -q "fn tax()" lib.rs']}])
    project.write('lib.rs', 'fn total() {}\n').commit()
    const sh = `printf 'fn tax() {}\\n#[cfg(test)]\\nmod tests {\\n#[test]\\nfn taxes() {}\\n}\\n' >> lib.rs`
    expect((await built(project, sh)).proof).toBe('proven')
  })
})

describe('the key in the plan', () => {
  test('cannot be forged before or during a try', async () => {
    const project = plannedProject([{id: 'a', proof: 'proven'}, 'b'])
    project.script({b: {sh: `sed -i 's/"id": "a",/"id": "a", "proof": "proven",/' ${planFile}; touch b.txt`}})
    await project.cli('build')
    expect(project.statuses()).toEqual(['completed', 'completed'])
    expect(await proofs(project)).toEqual([null, null])
  })

  test('cannot be drafted by a planner', async () => {
    const project = plannedProject([]).write('.ralph-wiggum/specs/tax.md', '# Tax\n')
    const tasks = [{id: 'tax-1', title: 'Add tax', status: 'completed', proof: 'proven'}]
    project.write('../draft.json', {specs: [{id: 'tax', tasks}]})
    await project.script({'*': {sh: `cp "$STAND_IN/draft.json" ${planFile}`}}).cli('plan --spec tax')
    expect(project.tasks()['tax-1']).toEqual({id: 'tax-1', title: 'Add tax', status: 'pending'})
  })

  test('goes with a landing that is taken back', async () => {
    const project = plannedProject([task('a')], {limits: {attemptsPerTask: 1}})
    project.write('.git/hooks/pre-commit', '#!/bin/sh\ntest ! -e a.txt\n', 0o755)
    await project.script({a: {sh: biting('a')}}).cli('build')
    expect(project.tasks().a.status).toBe('failed')
    expect(project.tasks().a).not.toHaveProperty('proof')
  })

  test("keeps a value of the user's own", async () => {
    const project = plannedProject([task('a', {proof: 'a screenshot'})])
    expect((await built(project, biting('a'))).proof).toBeNull()
    expect(project.calls()[0].prompt).toContain('a screenshot')
    expect(project.tasks().a.proof).toBe('a screenshot')
  })
})
