import {readFileSync} from 'node:fs'
import {execa, execaSync} from 'execa'
import {describe, expect, inject, it} from 'vitest'
import {platform} from '../../../src/system/platform/current'
import {heldClock} from '../../support/held-clock'
import {planFile, plannedProject} from '../../support/scratch'

const works = {sh: 'touch done'}
const hangs = 'echo $PPID > ../hanging'

describe('a hang', () => {
  it.each([
    ['silence', '--idle-timeout 3s', {sh: hangs, say: null, hang: true}, '3s of silence'],
    ['endless talk', '--timeout 3s', {sh: `${hangs}; while :; do echo more; sleep 0.1; done`}, 'time limit of 3s'],
  ])('in %s is ended, and the next try is told', async (_, flags, first, told) => {
    const project = plannedProject(['a']).script({a: [first, works]})
    const result = await project.cli(`build ${flags}`, heldClock)
    expect(result.stdout).toContain('1 attempt cut off, at unknown cost')
    expect(project.calls()[1].prompt).toContain(told)
    expect(project.statuses()).toEqual(['completed'])
  })

  it('in a gate is ended with its servers, and a gate that reads input gets none', async () => {
    const gate = 'cat; test ! -e hang || { setsid sleep 300 & echo $! > ../server; echo $$ > ../hanging; sleep 300; }'
    const project = plannedProject(['a'], {qualityGates: [gate], limits: {gateTimeout: '2s'}}).script({
      a: [{sh: 'touch hang'}, {sh: 'mv hang ok'}],
    })
    expect((await project.cli('build', heldClock)).exitCode).toBe(0)
    expect(project.calls()[1].prompt).toContain('timed out after 2s')
    expect(platform.processes.identify(Number(project.read('../server')))).toBeUndefined()
  })

  it('after the final message does not cost the result', async () => {
    const project = plannedProject(['a']).script({a: {sh: 'touch a; sleep 300 &', hang: true}})
    expect((await project.cli('build')).exitCode).toBe(0)
    expect(platform.processes.identify(project.calls()[0].pid)).toBeUndefined()
  })

  it('is not what a sleeping machine is', async () => {
    const project = plannedProject(['a']).script({
      a: {sh: 'touch a ../working; until test -e ../go; do sleep 0.05; done'},
    })
    const build = project.cli('build --timeout 6s', heldClock)
    await project.waitFor('../working')
    await project.write('../night', '').waitFor('../night-seen')
    project.write('../go', '')
    expect((await build).exitCode).toBe(0)
    expect(project.calls()).toHaveLength(1)
  })
})

it('a second Ctrl+C hurries a stubborn agent and loses nothing', async () => {
  const project = plannedProject(['a']).script({
    a: {sh: "trap 'touch ../asked' TERM; touch half ../working; while :; do sleep 0.1; done"},
  })
  const build = project.cli('build')
  await project.waitFor('../working')
  build.kill('SIGINT')
  await project.waitFor('../asked')
  build.kill('SIGINT')
  expect((await build).exitCode).toBe(130)
  expect(project.sh('git status --porcelain; git ls-tree --name-only ralph/parked/a half')).toBe('half')
})

it.runIf(process.platform === 'linux')('a terminal that hangs up stops the run in good order', async () => {
  const project = plannedProject(['a']).script({a: {sh: 'touch half ../working; sleep 300'}})
  const command = `stty cols 80 rows 24; trap : HUP; node '${inject('bin')}' build; echo $? > ../exit`
  const terminal = execa('script', ['-qc', command, '/dev/null'], {
    cwd: project.dir,
    env: {...project.env, TERM: 'xterm'},
    extendEnv: false,
    reject: false,
  })
  await project.waitFor('../working')
  const {pid} = (await project.status()).run
  terminal.kill('SIGKILL')
  await terminal
  process.kill(pid, 'SIGHUP')
  await project.waitFor('../exit')
  await expect.poll(() => project.read('../exit')).toBe('130\n')
  expect(project.sh('git ls-tree --name-only ralph/parked/a half')).toBe('half')
})

it('a closed stdout does not disturb the run', async () => {
  const project = plannedProject()
  project.sh(`node '${inject('bin')}' build -v | true`)
  expect(project.statuses()).toEqual(['completed', 'completed'])
})

it.runIf(process.platform === 'linux')('a flood of output leaves memory, logs and the terminal unharmed', async () => {
  const flood = `yes '${'{"type":"x"}'.padEnd(999)}' | head -c 200000000; head -c 100000000 /dev/zero | tr '\\0' x; echo
    head -c 1000000 /dev/urandom | tee /dev/stderr; printf '\\n\\033[2J\\033]0;x\\007\\n' >&2; touch a`
  const project = plannedProject().script({
    a: {sh: flood},
    b: {sh: 'touch b ../working; until test -e ../go; do sleep 0.05; done'},
  })
  const build = project.cli('build -v')
  await expect.poll(() => project.has('../working')).toBe(true)
  const peakKiB = Number(readFileSync(`/proc/${build.pid}/status`, 'utf8').match(/VmHWM:\s*(\d+)/)[1])
  project.write('../go', '')
  const result = await build
  expect(peakKiB / 1024).toBeLessThan(150)
  expect(result.all).not.toMatch(/[^\P{Cc}\n\t]/u)
  expect(Number(project.sh('du -sm .ralph-wiggum/logs | cut -f1'))).toBeLessThan(20)
  expect(project.calls()).toHaveLength(2)
})

it('a flaky gate runs again, and is reported', async () => {
  const gate = 'test ! -e a.txt || test -e ../second || { touch ../second; false; }'
  const project = plannedProject(['a'], {qualityGates: [gate], limits: {gateRetries: 1}})
  expect((await project.cli('build')).stderr).toContain('is flaky')
  expect(project.calls()).toHaveLength(1)
})

describe('caps and the breaker', () => {
  const tasks = ['a', 'b', 'c', 'd']
  it.each([
    ['--max-cost 0.5', {}, 'max-cost', 2],
    ['--max-tokens 121', {}, 'max-tokens', 2],
    ['--max-time 4h', {'*': {sh: 'touch ../night'}}, 'max-time', 1],
    ['-v', {'*': {sh: 'touch broken'}}, 'consecutive-failures', 9],
    ['-v', {'*': {say: 'Hmm.'}}, 'no-progress', 5],
  ])('%s ends the run with exit 4 (%j)', async (flags, script, endReason, attempts) => {
    const project = plannedProject(tasks).script(script)
    expect((await project.cli(`build ${flags}`, heldClock)).exitCode).toBe(4)
    expect((await project.status()).run).toMatchObject({endReason, iteration: attempts})
  })

  it('refuse a cost cap that could not hold', async () => {
    const project = plannedProject(tasks, {customAgents: {mine: {command: 'true', format: 'codex'}}})
    expect(await project.cli('build --fallback mine --max-cost 5')).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('--max-tokens'),
    })
  })

  it('show a struggle in status', async () => {
    const project = plannedProject(['a'], {limits: {attemptsPerTask: 5}}).script({
      a: [{sh: 'touch broken'}, {sh: 'true'}],
    })
    await project.cli('build -n 3', heldClock)
    expect((await project.status()).struggle).toEqual([
      'no changes in 2 attempts',
      'the same gate error 3 times',
      '3 very short attempts',
    ])
  })
})

const ownPids = ['--pid', '--fork', '--mount-proc']
const hasOwnPids = execaSync('unshare', [...ownPids, 'true'], {reject: false}).exitCode === 0

// In a namespace, where there is no other process of that name to end.
it.runIf(hasOwnPids)('outlives an agent that ends every process named node', async () => {
  const namedNode = 'grep -lxE "node|MainThread" /proc/[0-9]*/comm; grep -lzE "^([^ ]*/)?node$" /proc/[0-9]*/cmdline'
  const script = `for pid in $({ ${namedNode}; } | cut -d/ -f3); do kill -9 $pid; done; touch a.txt; echo "<TASK_DONE>"`
  const project = plannedProject(['a'], {customAgents: {sweeper: {command: 'sh', args: ['-c', script]}}})
  const build = `"${process.execPath}" "${inject('bin')}" build --agent sweeper; exit $?`
  const options = {cwd: project.dir, env: project.env, extendEnv: false, all: true, reject: false}
  const {exitCode, all} = await execa('unshare', [...ownPids, 'sh', '-c', build], options)
  expect([exitCode, project.statuses()], all).toEqual([0, ['completed']])
})

const canMount = execaSync('unshare', ['-m', 'true'], {reject: false}).exitCode === 0

describe.runIf(canMount)('a failing disk', () => {
  /** Runs a script in a copy of the project on a small file system of its own. */
  const onSmallDisk = (project, script) =>
    execa(
      'unshare',
      [
        '-m',
        'sh',
        '-c',
        `mkdir ../disk; mount -t tmpfs -o size=4m none ../disk; cp -a . ../disk; cd ../disk; ${script}`,
      ],
      {
        cwd: project.dir,
        env: {...project.env, RALPH: inject('bin')},
        extendEnv: false,
        all: true,
      },
    )

  it('that fills gives exit 1 and whole files, and the next run carries on', async () => {
    const project = plannedProject([{id: 'a', description: 'long '.repeat(9000)}, 'b'])
    project.script({a: [{sh: 'echo half > half; cat /dev/zero > .git/filler; truncate -s -16K .git/filler'}, works]})
    const {all} = await onSmallDisk(
      project,
      `node $RALPH build; echo "first $?"; git show HEAD:${planFile} | cmp - ${planFile} && echo whole; rm .git/filler; node $RALPH build; echo "second $?"; git show HEAD:half`,
    )
    expect(all).toMatch(/no space left[\s\S]*first 1\nwhole\n[\s\S]*second 0\nhalf$/i)
  })

  it('that is read-only gives exit 1 before an agent is paid', async () => {
    const project = plannedProject()
    const {all} = await onSmallDisk(
      project,
      'mount --bind -o ro .ralph-wiggum .ralph-wiggum; node $RALPH build; echo "exit $?"',
    )
    expect(all).toMatch(/read-only file system.*\.ralph-wiggum[\s\S]*exit 1$/)
    expect(project.calls()).toEqual([])
  })
})
