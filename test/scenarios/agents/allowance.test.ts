import {describe, expect, it} from 'vitest'
import {heldClock, skippingWaits} from '../../support/held-clock'
import {plannedProject, type Scratch} from '../../support/scratch'
import {TelegramMock} from '../../support/telegram-mock'

const inHours = (hours: number) => Math.floor(Date.now() / 1000) + hours * 3600
/** The tests' zone is UTC. */
const clockAt = (seconds: number) => new Date(seconds * 1000).toISOString().slice(11, 16)
const works = {sh: 'touch "$RALPH_TASK_ID"'}
const reports = (info: object) => ({...works, events: [{type: 'rate_limit_event', rate_limit_info: info}]})
const used = (utilization: number, resetsAt = inHours(72), rateLimitType = 'seven_day') =>
  reports({status: 'allowed_warning', rateLimitType, utilization, resetsAt})
const onOverage = (resetsAt?: number) => reports({status: 'rejected', isUsingOverage: true, resetsAt})
const limited = (resetsAt: number) => ({...reports({status: 'rejected', resetsAt}), say: null, exit: 1})
const customAgents = {spare: {command: 'sh', args: ['-c', 'touch "$RALPH_TASK_ID.spare"; echo "<TASK_DONE>"']}}
const called = (project: Scratch) => project.calls().map(({task}) => task)

describe('--until', () => {
  const untilSoon = () => `--until ${clockAt(inHours(2))}`

  it.each(['build', 'build --review'])('lets `%s` start no attempt after that time', async (command) => {
    const project = plannedProject().script({a: {sh: 'touch a ../night'}})
    const time = clockAt(inHours(2))
    const {exitCode, stdout} = await project.cli(`${command} --until ${time}`, heldClock)
    expect([exitCode, called(project)]).toEqual([4, ['a']])
    expect(stdout).toMatch(new RegExp(`No attempt starts after .*${time}[\\s\\S]*working until .*${time}`))
    expect((await project.status()).run.endReason).toBe('until')
  })

  it('ends a loop, as a key of the config too', async () => {
    const project = plannedProject([], {limits: {until: clockAt(inHours(2))}})
    project.script({'*': {sh: 'touch a ../night', say: 'More to do.'}})
    expect((await project.cli(['loop', 'Go on'], heldClock)).exitCode).toBe(4)
    expect(project.calls()).toHaveLength(1)
  })

  it('waits for a limit that resets before it, and not for one that resets after it', async () => {
    const project = plannedProject().script({a: [limited(inHours(1)), works], b: limited(inHours(3))})
    const {exitCode, events} = await skippingWaits(project, `build ${untilSoon()}`)
    expect([exitCode, project.statuses()]).toEqual([4, ['completed', 'pending']])
    expect(events.filter(({type}) => type === 'waiting')).toHaveLength(1)
    expect(events.at(-1).message).toMatch(/would go past .* \(--until\)/)
  })

  it('ends a wait for answers', async () => {
    const project = plannedProject(['a']).script({a: {say: '<TASK_QUESTION>Which one?</TASK_QUESTION>'}})
    const build = project.cli(`build --wait ${untilSoon()}`, heldClock)
    await expect.poll(async () => (await project.status()).run?.state).toBe('waiting')
    project.write('../night', '')
    expect((await build).exitCode).toBe(4)
  })

  it('ends a pause', async () => {
    const project = plannedProject().script({a: {sh: 'touch a; until test -e ../go; do sleep 0.05; done'}})
    const build = project.cli(`build ${untilSoon()}`, heldClock)
    await project.waitFor('a')
    await project.cli('pause')
    project.write('../go', '')
    await expect.poll(async () => (await project.status()).run.state).toBe('paused')
    project.write('../night', '')
    expect([(await build).exitCode, called(project)]).toEqual([4, ['a']])
  })
})

describe('--max-quota', () => {
  it('ends the run, shows the allowance, and holds for later runs until the reset', async () => {
    const reset = inHours(4)
    const project = plannedProject(['a', 'b', 'c']).script({a: used(0.79, reset), b: used(0.8, reset), c: works})
    const build = await project.cli('build --max-quota 80%')
    expect([build.exitCode, project.statuses()]).toEqual([4, ['completed', 'completed', 'pending']])
    expect(build.stdout).toMatch(new RegExp(`80% of its weekly allowance.*It resets at .*${clockAt(reset)}`))
    expect(build.stdout).toContain('$0.50 (estimate)')
    for (const command of ['stats', 'status --all'])
      expect((await project.cli(command)).stdout).toContain('$0.50 (estimate)')
    await project.cli('report --output ../report.md')
    expect(project.read('../report.md')).toMatch(/estimate.*\n.*weekly allowance.*80% used/)

    expect([(await project.cli('build --max-quota 80')).exitCode, called(project)]).toEqual([4, ['a', 'b']])
    expect((await project.cli('status')).stdout).toMatch(
      /claude: 80% of the weekly allowance used \(resets [\s\S]*Next: once the allowance has reset, run .* --max-quota 80`/,
    )
    project.write('../night', '')
    expect((await project.cli('build --max-quota 80', heldClock)).exitCode).toBe(0)
  })

  it("hands over to another agent, and not to another of the same agent's models", async () => {
    const project = plannedProject(['a', 'b'], {customAgents, limits: {maxQuota: 80}}).script({a: used(0.9)})
    const {exitCode, all} = await project.cli('build --fallback claude:haiku,spare')
    expect([exitCode, called(project), project.has('b.spare')]).toEqual([0, ['a'], true])
    expect(all).toContain('spare reports no allowance, so --max-quota cannot hold for it.')
  })

  it.each([
    ['five_hour', 'opus', 0],
    ['seven_day_opus', 'sonnet', 0],
    ['seven_day_opus', 'opus', 4],
  ])('with a full %s window and the model %s, exits with %i', async (type, model, exitCode) => {
    const project = plannedProject().script({a: used(0.95, inHours(2), type)})
    const build = await project.cli(`build --max-quota 80 --model ${model}`)
    expect(build.exitCode).toBe(exitCode)
    expect(build.all.includes('has not said how much of a weekly allowance')).toBe(exitCode === 0)
  })

  it('holds the reviewer and the other workers too', async () => {
    const tasks = ['a', 'b', 'c'].map((id) => ({id, dependsOn: []}))
    const project = plannedProject(tasks).script({'*': used(0.9)})
    expect((await project.cli('build --max-quota 80 --review --parallel 2')).exitCode).toBe(4)
    expect(called(project).filter((task) => !['a', 'b'].includes(task))).toEqual([])
    expect(project.sh('git branch --list "ralph/parked/*"')).not.toBe('')
  })

  it('does not hold an API key to what a subscription had used', async () => {
    const project = plannedProject().script({a: used(0.9)})
    expect((await project.cli('build --max-quota 80')).exitCode).toBe(4)
    expect((await project.cli('build --max-quota 80', {env: {ANTHROPIC_API_KEY: 'dummy'}})).exitCode).toBe(0)
    expect(await project.status()).toMatchObject({allowances: [], costIsEstimate: false})
  })
})

describe('paid extra usage', () => {
  it('rings the phone once, and the run goes on', async () => {
    const telegram = await TelegramMock.start()
    const project = plannedProject().write('.ralph-wiggum/config.local.json', telegram.config())
    project.script({'*': onOverage(inHours(2))})
    expect((await project.cli('build')).exitCode).toBe(0)
    expect(telegram.messages.filter(({text}) => text.includes('is on paid extra'))).toMatchObject([{silent: false}])
  })

  it('is waited out under --no-overage, once the attempt is through', async () => {
    const project = plannedProject().script({a: onOverage(inHours(2))})
    const {exitCode, events} = await skippingWaits(project, 'build --no-overage')
    const steps = events.map(({type}) => type).filter((type) => ['task-done', 'waiting'].includes(type))
    expect([exitCode, steps]).toEqual([0, ['task-done', 'waiting', 'task-done']])
  })

  it('with no stated end holds for that run alone', async () => {
    const project = plannedProject(['a', 'b'], {limits: {overage: false}}).script({a: onOverage()})
    expect([(await project.cli('build')).exitCode, called(project)]).toEqual([4, ['a']])
    expect((await project.cli('build')).exitCode).toBe(0)
  })
})

it.each([
  ['--until=24:00', {}, 'time of day'],
  ['--until=7', {}, 'time of day'],
  ['--max-quota=0.8', {}, 'percentage'],
  ['--max-quota=101', {}, 'percentage'],
  ['--once', {until: '07:60'}, 'limits.until'],
  ['--once', {maxQuota: 0}, 'limits.maxQuota'],
])('%s with the limits %j is refused before anything starts', async (flag, limits, named) => {
  const project = plannedProject(['a'], {limits})
  const {exitCode, stderr} = await project.cli(['build', flag])
  expect([exitCode, stderr, project.calls()]).toEqual([2, expect.stringContaining(named), []])
})
