import {join} from 'node:path'
import {describe, expect, it} from 'vitest'
import {needBwrap} from '../../support/bwrap'
import {skippingWaits} from '../../support/held-clock'
import {plannedProject} from '../../support/scratch'
import {TelegramMock} from '../../support/telegram-mock'

const reports = (result) => ({say: null, exit: 1, events: [{type: 'result', is_error: true, result}]})
const novel = reports('API Error: 400 no marmalade')
const works = {sh: 'touch "$RALPH_TASK_ID"'}
const oneTry = {limits: {attemptsPerTask: 1}}
const spare = {command: 'sh', args: ['-c', 'touch "$RALPH_TASK_ID.spare"; echo "<TASK_DONE>"']}
const attempts = ({events}, id?: string) =>
  events
    .filter(({type, taskId}) => type === 'attempt-ended' && (id ?? taskId) === taskId)
    .map(({role, outcome}) => (role ? `${role} ${outcome}` : outcome))
const blamed = ['errored', 'errored', 'probe verified', 'rejected']

describe('an error of no known kind', () => {
  it('that passes spends no try, keeps the work, and brings neither a fallback nor an alert', async () => {
    const telegram = await TelegramMock.start()
    const project = plannedProject(['a'], {...oneTry, customAgents: {spare}})
      .write('.ralph-wiggum/config.local.json', telegram.config())
      .script({a: [{sh: 'touch half', ...novel}, novel, {sh: 'mv half whole'}]})
    const build = await skippingWaits(project, 'build -a claude --fallback spare')
    expect(attempts(build)).toEqual(['errored', 'errored', 'verified'])
    expect(project.sh('git ls-files whole a.spare')).toBe('whole')
    expect(telegram.texts().join()).not.toContain('marmalade')
  })

  it.each(['build', 'build --parallel 2'])(
    "is the task's if a probe works, which changes nothing: %s",
    async (command) => {
      const project = plannedProject(['a', 'b'], oneTry).script({
        a: novel,
        b: works,
        probe: {
          sh: 'cp README.md "$STAND_IN/seen"; touch litter; git add litter; git commit -qm litter',
          say: 'Hello.',
        },
      })
      const build = await skippingWaits(project, command)
      expect(attempts(build, 'a')).toEqual(blamed)
      expect(project.statuses()).toEqual(['failed', 'completed'])
      expect(project.tasks().a.blockedReason).toContain('no marmalade')
      expect(project.read('../seen')).toBe('# Shop\n')
      expect(project.sh('git log --all --oneline -- litter; git status --porcelain; ls -A ../tmp')).toBe('')
      expect(build.events.at(-1).usage.costUsd).toBe(0.5)
    },
  )

  it('is probed inside the sandbox, where not even a full path reaches the tree', async (context) => {
    needBwrap(context)
    const project = plannedProject(['a'], {...oneTry, sandbox: {kind: 'bwrap', allowWrite: ['~/open']}})
    project.env.STAND_IN = join(project.env.HOME, 'open')
    project.write('../home/open/script.json', {a: novel, probe: {sh: `touch "${project.dir}/litter"`}})
    expect(attempts(await skippingWaits(project, 'build'))).toEqual(blamed)
    expect(project.sh('git log --all --oneline -- litter; git status --porcelain')).toBe('')
  })

  it('is probed in an empty folder where there is no git', async () => {
    const project = plannedProject(['a'], oneTry).script({a: novel, probe: {sh: 'touch litter'}})
    project.sh('rm -rf .git')
    expect(attempts(await skippingWaits(project, 'build'))).toEqual(blamed)
    expect(project.sh('find .. -name litter')).toBe('')
  })

  it('takes the agent out if the probe fails too, and the fallback takes over', async () => {
    const project = plannedProject(['a'], {...oneTry, customAgents: {spare}}).script({'*': novel})
    const build = await skippingWaits(project, 'build -a claude --fallback spare')
    expect(attempts(build)).toEqual(['errored', 'errored', 'probe errored', 'limited', 'verified'])
    expect(project.has('a.spare')).toBe(true)
  })

  it.each(['build', 'build --parallel 2'])('that never passes ends the run by maxWait: %s', async (command) => {
    const project = plannedProject(['a', 'b'], {limits: {attemptsPerTask: 1, maxWait: '30s'}}).script({'*': novel})
    const build = await skippingWaits(project, command)
    expect(build.events.at(-1)).toMatchObject({
      exitCode: 4,
      message: expect.stringMatching(/^Claude Code reports an error: .*no marmalade\..*limits.maxWait \(30s\)/),
    })
    expect(build.events.filter(({type, again}) => type === 'waiting' && !again)).toHaveLength(1)
    expect(project.statuses()).toEqual(['pending', 'pending'])
  })

  it.each([
    [3, ['a', 'a', 'a']],
    [4, ['a', 'a', 'a', 'probe']],
  ])('is probed within a cap of %i iterations', async (cap, calls) => {
    const project = plannedProject(['a']).script({a: novel})
    const build = await skippingWaits(project, `build --max-iterations ${cap}`)
    expect(build.events.at(-1).reason).toBe('max-iterations')
    expect(project.calls().map(({task}) => task)).toEqual(calls)
  })

  it.each([
    ['build --review', 'review:a', 'review '],
    ['build --audit', 'review:cart', 'audit '],
    ['plan --force', '*', ''],
    ['loop anything', '*', ''],
  ])('is treated alike by %s', async (command, id, role) => {
    const project = plannedProject(['a'], oneTry).script({
      [id]: [novel, novel, novel, reports('Not logged in')],
      probe: {},
    })
    const run = await skippingWaits(project, command)
    const expected = [`${role}errored`, `${role}errored`, 'probe verified', `${role}rejected`]
    expect(attempts(run).join(), run.all).toContain(expected.join())
  })
})

describe('an agent that has worked in this run', () => {
  it('may die once before it says anything', async () => {
    const dies = {say: null, exit: 1, stderr: 'Error: No messages returned\n    at run (/$bunfs/root/cli.js:1:2)\n'}
    const project = plannedProject(['a', 'b'], oneTry).script({b: [dies, works]})
    expect(attempts(await skippingWaits(project, 'build'))).toEqual(['verified', 'errored', 'verified'])
  })

  it('may be missing while it updates itself', async () => {
    const project = plannedProject(['a', 'b'], oneTry).script({a: {sh: 'touch a; mv ../bin/claude ../bin/updating'}})
    project.sh('ln -s "$RALPH_CLAUDE_BINARY" ../bin/claude')
    project.env.RALPH_CLAUDE_BINARY = undefined
    const build = await skippingWaits(project, 'build', () => project.sh('mv ../bin/updating ../bin/claude'))
    expect(attempts(build)).toEqual(['verified', 'errored', 'verified'])
  })
})

it.each([
  ['Your workspace is out of credits.', /^Add credit/],
  ['Your refresh token was already used.', /^Log in/],
])('"%s" ends the run with exit 5 and the tasks pending', async (message, nextStep) => {
  const project = plannedProject().script({'*': reports(message)})
  const build = await skippingWaits(project, 'build')
  expect(build.events.at(-1)).toMatchObject({exitCode: 5, nextStep: expect.stringMatching(nextStep)})
  expect(project.statuses()).toEqual(['pending', 'pending'])
})
