import {expect, inject, test} from 'vitest'
import {jsonLines, plannedProject} from '../../support/scratch'

const session = (id = 's-1') => ({type: 'system', subtype: 'init', session_id: id})
const unsure = {sh: 'echo work > a.txt', events: [session()], say: 'Wrote it.\n<LEARNING>Tabs matter</LEARNING>'}
const failing = (result: string) => ({type: 'result', is_error: true, result})
const limited = {sh: 'echo work > a.txt', events: [session(), failing('Rate limit. Retry after 1s.')], say: null}
const lost = {events: [failing('No conversation found with session ID: s-1')], say: null, exit: 1}
const oneTry = {limits: {attemptsPerTask: 1}}
const resumed = (scratch) => scratch.calls().map(({args}) => args.join(' ').match(/--resume (\S+)/)?.[1])
const attemptsOf = ({stdout}) => jsonLines(stdout).filter(({type}) => type === 'attempt-ended')

test('work without a marker has its session asked for the verdict, which spends no try', async () => {
  const scratch = plannedProject(['a'], oneTry)
  const hint = `node "${inject('bin')}" hint "Use tabs"`
  scratch.script({a: [{...unsure, sh: `${unsure.sh}; ${hint}`}, {events: [session()]}]})
  const build = await scratch.cli('build --json -- --mine')
  expect(scratch.statuses(), build.all).toEqual(['completed'])
  expect(resumed(scratch)).toEqual([undefined, 's-1'])
  const [first, second] = scratch.calls()
  expect(second).toMatchObject({cwd: first.cwd, args: expect.arrayContaining(['--mine'])})
  expect(second.prompt).toMatch(/had no marker.*Use tabs/s)
  expect(second.prompt).not.toContain('Build a')
  expect(attemptsOf(build)).toMatchObject([{outcome: 'verified', sessionId: 's-1', tools: {Bash: 1}}])
  expect(scratch.sh('git grep -h "Tabs matter"')).toContain('Tabs matter')
})

test.for([
  ['is asked only once', unsure, [undefined, 's-1']],
  ['that left no work is not asked', {...unsure, sh: ':'}, [undefined]],
  ['whose id could pass for a flag is not asked', {...unsure, events: [session('--continue')]}, [undefined]],
] as const)('a session %s', async ([, turn, calls]) => {
  const scratch = plannedProject(['a'], oneTry).script({a: turn})
  await scratch.cli('build')
  expect([scratch.statuses(), resumed(scratch)]).toEqual([['failed'], calls])
})

test('a verdict that cannot be asked for gets one fresh attempt for free, and only one', async () => {
  const scratch = plannedProject(['a'], oneTry).script({a: [unsure, lost, unsure, lost]})
  await scratch.cli('build')
  expect([scratch.statuses(), resumed(scratch)]).toEqual([['failed'], [undefined, 's-1', undefined, 's-1']])
})

test('a session that met a limit is carried on, and a fresh agent takes over if it is lost', async () => {
  const scratch = plannedProject(['a'], oneTry).script({a: [limited, lost, {}]})
  const build = await scratch.cli('build --json')
  expect(resumed(scratch)).toEqual([undefined, 's-1', undefined])
  expect(scratch.calls().map(({prompt}) => prompt.includes('interrupted you'))).toEqual([false, true, false])
  expect(attemptsOf(build)).toMatchObject([{outcome: 'limited'}, {outcome: 'verified'}])
})

test("a fallback is not given another runner's session", async () => {
  const scratch = plannedProject(['a'], oneTry).script({a: [limited, {}]})
  await scratch.cli('build --fallback claude:other')
  expect([scratch.statuses(), resumed(scratch)]).toEqual([['completed'], [undefined, undefined]])
})

test("a loop's iteration that ends without a marker is not resumed", async () => {
  const scratch = plannedProject().script({'*': unsure})
  await scratch.cli('loop Tidy --max-iterations 2')
  expect(resumed(scratch)).toEqual([undefined, undefined])
})
