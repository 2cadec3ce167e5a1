import {readFileSync} from 'node:fs'
import {fileURLToPath} from 'node:url'
import {expect, test} from 'vitest'
import {needBwrap} from '../../support/bwrap'
import {heldClock, skippingWaits} from '../../support/held-clock'
import {jsonLines, plannedProject, type Scratch} from '../../support/scratch'

const standIn = fileURLToPath(new URL('../../support/acp-stand-in.js', import.meta.url))
const work = {sh: 'touch a.txt'}

function projectWith(program: object, {limits = {}, ...config}: Record<string, object> = {}) {
  const mine = {agent: 'mine'}
  return plannedProject(['a'], {
    customAgents: {mine: {format: 'acp', ...program}},
    agents: {plan: mine, build: mine, review: mine},
    limits: {attemptsPerTask: 1, ...limits},
    ...config,
  })
}
const playing = (...turns: object[]) => ({command: 'node', args: [standIn, JSON.stringify(turns)]})
const heard = (project: Scratch) => jsonLines(project.read('../acp-heard.jsonl')).map(({method}) => method)
const attempts = (events) => events.filter(({type}) => type === 'attempt-ended')

function isRunning(pid: string) {
  try {
    return process.kill(Number(pid), 0) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
  } catch {
    return false
  }
}

test('it builds, reviews, loops and answers doctor', async () => {
  const project = projectWith(playing(work, {}, {}, {sh: 'touch b.txt'}))
  const build = await project.cli('build --review --json')
  expect(build, build.all).toMatchObject({exitCode: 0, stderr: ''})
  expect(attempts(jsonLines(build.stdout))).toMatchObject([{role: 'review'}, {tools: {execute: 1}}])
  expect((await project.cli('doctor --deep')).all).toContain('It answers.')
  const loop = await project.cli(['loop', 'Write b.txt'])
  expect(loop.exitCode, loop.all).toBe(0)
  expect(project.sh('git ls-files "*.txt"')).toBe('a.txt\nb.txt')
})

test('an error of its own spends no try', async () => {
  const error = {code: -32603, message: 'Internal error', data: {details: 'The shard wandered off'}}
  const project = projectWith(playing({error}, {error: {code: 429, message: 'Later'}}, work))
  const {exitCode, all, events} = await skippingWaits(project, 'build')
  expect(exitCode, all).toBe(0)
  expect(attempts(events)).toMatchObject([
    {outcome: 'errored', reason: 'mine reports an error: The shard wandered off.'},
    {outcome: 'limited'},
    {outcome: 'verified'},
  ])
})

test.each([
  [{stop: 'refusal'}, 'stopped before it had finished: the model refused'],
  [{stop: 'max_tokens'}, 'ran out of context'],
  [{exit: 3}, 'crashed (exit code 3)'],
  [{exit: 0}, 'exited in the middle of its turn'],
])('%j spends a try, whatever it said before', async (ending, reason) => {
  const project = projectWith(playing({...work, ...ending}))
  await project.cli('build')
  expect(project.tasks().a).toMatchObject({status: 'failed', blockedReason: expect.stringContaining(reason)})
})

test.each([
  ['is not logged in', playing({noSession: {code: -32000, message: 'Who are you?'}})],
  ['does not start: Bad settings', playing({noSession: {code: -32603, message: 'Bad settings'}})],
  ['It printed: Usage: mine', {command: 'echo', args: ['Usage: mine']}],
  ['Its last words: No such flag', {command: 'sh', args: ['-c', 'echo No such flag >&2; exit 2']}],
  ['opened no session', playing({isMute: true})],
])('"%s" needs a person, and spends no try', async (reason, program) => {
  const project = projectWith(program, {limits: {idleTimeout: '1s'}})
  const build = await project.cli('build', heldClock)
  expect(build.exitCode, build.all).toBe(5)
  expect(build.all).toContain(reason)
  expect(project.tasks().a.retryCount ?? 0).toBe(0)
})

test.each([
  ['a time limit', true, undefined],
  ['a time limit that it ignores', 'deaf', undefined],
  ['stop', true, 'stop'],
  ['a skip', true, 'task skip a'],
])('%s cancels its turn, and then ends all that it started', async (_, hang, command) => {
  const project = projectWith(playing({...work, hang}), {limits: command ? {} : {timeout: '1s'}})
  const build = project.cli('build --json', command ? {} : heldClock)
  await project.waitFor('../hanging')
  if (command) expect((await project.cli(command)).exitCode).toBe(0)
  const {stdout} = await build
  expect(attempts(jsonLines(stdout))).toMatchObject([command ? {outcome: 'interrupted'} : {cause: 'timeout'}])
  expect(heard(project)).toEqual(['initialize', 'session/new', 'session/prompt', 'session/cancel'])
  expect(['../hanging', '../child'].map((file) => isRunning(project.read(file)))).toEqual([false, false])
})

test('in a sandbox it is heard, answered and confined, and its death is noticed', async (context) => {
  needBwrap(context)
  const sh = 'touch ~/escaped; test -e a.txt || { touch a.txt; kill -9 $PPID; }'
  const program = {command: 'node', args: ['agent.mjs', JSON.stringify([{sh, isConfined: true}])]}
  const project = projectWith(program, {limits: {attemptsPerTask: 2}})
  project.write('agent.mjs', readFileSync(standIn, 'utf8')).commit()
  const build = await project.cli('build --sandbox bwrap --json')
  expect(attempts(jsonLines(build.stdout)), build.all).toMatchObject([
    {cause: 'crash', reason: expect.stringContaining('exit code 137')},
    {outcome: 'verified'},
  ])
  expect(project.has('../home/escaped')).toBe(false)
})
