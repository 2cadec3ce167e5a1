import {describe, expect, it} from 'vitest'
import {platform} from '../../src/system/platform/current'
import {posixProcesses} from '../../src/system/platform/posix-processes'
import {endFamily} from '../../src/system/process-tree'
import {supervise} from '../../src/system/supervise'
import {bystander} from '../support/bystander'

async function run(script, watch = {}) {
  const lines = []
  const launch = {...platform.shell(script), cwd: '/', env: {PATH: '/usr/bin:/bin'}}
  const ending = await supervise(launch, {timeoutMs: 60_000, onLine: (line) => lines.push(line), ...watch})
  return {ending, lines}
}

const sleeps = 'echo $$; exec sleep 300 >&-'
/** The substitution ends when the job closes its stdout, so the job is set up by then. */
const onceReady = (job) => `echo $(${job} &)`

describe('a supervised child', () => {
  it('reports its exit code and a last line without a line end', async () => {
    const {ending, lines} = await run('echo one; printf two; exit 7')
    expect(ending).toMatchObject({how: 'exited', exitCode: 7})
    expect(lines).toEqual(['one', 'two'])
  })

  it.each([
    ['a background job that holds stdout', 'sleep 300 & echo $!'],
    ['a job in a session of its own', onceReady(`setsid sh -c '${sleeps}'`)],
    ['a job with an empty environment', onceReady(`env -i /bin/sh -c '${sleeps}'`)],
    ['a job that ignores SIGTERM', onceReady(`sh -c 'trap "" TERM; ${sleeps}'`)],
  ])('leaves behind no %s, and harms no bystander', async (_, script) => {
    const other = bystander([], {env: {RALPH_PROCESS: 'of another run'}})
    const {lines} = await run(script)
    expect(Number(lines[0])).toBeGreaterThan(1)
    expect(platform.processes.identify(Number(lines[0]))).toBeUndefined()
    expect(platform.processes.isAlive(other)).toBe(true)
  })

  it('is ended when it runs too long, is silent too long, or is stopped', async () => {
    expect((await run('while :; do echo x; sleep 0.05; done', {timeoutMs: 300})).ending.how).toBe('timeout')
    expect((await run('sleep 300', {idleTimeoutMs: 200})).ending.how).toBe('idle')
    expect((await run('sleep 300', {stop: AbortSignal.timeout(100)})).ending.how).toBe('stopped')
  })

  it('gets end of input', async () => {
    expect((await run('cat; echo ended')).lines).toEqual(['ended'])
  })
})

it('never ends a process that only shares a pid with one of ours', async () => {
  const other = bystander()
  expect(await endFamily({marks: [], leaders: [{pid: other.pid, started: 'earlier'}]})).toBe(0)
  expect(platform.processes.isAlive(other)).toBe(true)
})

it('ends a parent before its child, whatever their pids, so that none goes on to its next step', () => {
  const entry = (pid, parent) => ({pid, parent, started: 'now', environment: () => ['RALPH_PROCESS=ours']})
  // Past any real pid, so that none is this process's own.
  const past = 2 ** 30
  const [agent, shell, tool] = [entry(past + 3, 0), entry(past + 1, past + 3), entry(past + 2, past + 1)]
  const {membersOf} = posixProcesses({list: () => [tool, shell, agent]})
  expect(membersOf({marks: ['RALPH_PROCESS=ours'], leaders: []}, new Map())).toEqual([agent, shell, tool])
})
