import {renameSync} from 'node:fs'
import {join} from 'node:path'
import {expect, test} from 'vitest'
import {onGitHub, withGh} from '../../support/github'
import {ofSameUser, startAsCron, withStandInScheduler} from '../../support/schedulers'
import {configFile, planFile, plannedProject} from '../../support/scratch'
import {TelegramMock} from '../../support/telegram-mock'
import {scripted} from '../suggestions/states'

const listed = async (project) => JSON.parse((await project.cli('schedule list --json', {cwd: project.root})).stdout)
const entryOf = async (project) => (await listed(project)).find(({dir}) => dir === project.dir)

/** Returns the function that starts a night. */
async function schedule(project, flags = ['-n', '9'], {user = project, time = '23:30'} = {}) {
  const {exitCode, all} = await project.cli(['schedule', 'add', time, '--force', '--', ...flags])
  expect(exitCode, all).toBe(0)
  const {name} = await entryOf(project)
  return () => startAsCron(user, name)
}

async function withPhone(tasks: unknown[] = ['a'], config = {}) {
  const phone = await TelegramMock.start()
  const project = withStandInScheduler(plannedProject(tasks, config))
  return {phone, project: project.write('../home/.config/ralph-wiggum/config.json', phone.config())}
}

test('a night builds in a worktree with its flags, and the next, with nothing to do, leaves no trace', async () => {
  const {phone, project} = await withPhone(['a', 'b'], {setup: 'echo installing'})
  project.script({b: {say: '<TASK_BLOCKED>No key</TASK_BLOCKED>'}})
  const odd = `50% "of" $HOME's ö`
  const night = await schedule(project, ['-n', '9', '--', '--note', odd])
  expect(await night()).toMatchObject({exitCode: 3, all: ''})
  expect(project.calls()[0].args).toContain(odd)
  expect(project.log()).toEqual(['start'])
  expect(phone.texts()[0]).toContain('build started')
  expect(phone.texts().at(-1)).toContain('1 of 2 tasks done, 1 blocked')

  const traces = async () => [
    project.calls().length,
    phone.requests.length,
    project.sh('git for-each-ref; git worktree list; ls .ralph-wiggum/logs .git/ralph-wiggum/project/runs'),
    await project.status(),
  ]
  const before = await traces()
  expect(await night()).toMatchObject({exitCode: 0, all: ''})
  expect(await traces()).toEqual(before)
  expect((await entryOf(project)).lastNight.outcome).toBe('idle')
})

test('a spec that was written by day is planned and built on top of the night before', async () => {
  const project = withStandInScheduler(scripted(plannedProject(['a'])))
  const night = await schedule(project)
  await night()
  project.write('.ralph-wiggum/specs/tax.md', '# Tax\n\nAdd tax.\n')
  expect(await night()).toMatchObject({exitCode: 0, all: ''})
  expect(await project.status()).toMatchObject({counts: {completed: 2, pending: 0}})
})

test('a project with no specs is silent too', async () => {
  const {phone, project} = await withPhone()
  project.sh('rm .ralph-wiggum/specs/cart.md')
  const night = await schedule(project.write(planFile, {version: 1, specs: []}).commit())
  expect(await night()).toMatchObject({exitCode: 0, all: ''})
  expect([phone.requests, project.calls(), project.git('branch')]).toEqual([[], [], '* main'])
})

withGh('with --pr, a night with nothing to do is silent', async () => {
  const {phone, project} = await withPhone([{id: 'a', status: 'completed'}])
  const {pulls} = await onGitHub(project)
  const night = await schedule(project, ['-n', '9', '--pr'])
  expect(await night()).toMatchObject({exitCode: 0, all: ''})
  expect([phone.requests, pulls]).toEqual([[], []])
})

test('with --sync, a clean merge is silent, and a spec that comes with one is built', async () => {
  const {phone, project} = await withPhone()
  const night = await schedule(scripted(project), ['-n', '9', '--sync', 'main'])
  await night()
  const before = [phone.requests.length, project.calls().length]
  project.write('news.txt', 'By day').commit()
  expect(await night()).toMatchObject({exitCode: 0, all: ''})
  expect(project.git('show', 'ralph/work/main:news.txt')).toBe('By day')
  expect([phone.requests.length, project.calls().length]).toEqual(before)

  project.write('.ralph-wiggum/specs/tax.md', '# Tax\n\nAdd tax.\n').commit()
  expect(await night()).toMatchObject({exitCode: 0})
  expect(phone.texts().at(-1)).toContain('2 of 2 tasks done')
})

test.each([
  ['the project has moved', (project) => renameSync(project.dir, `${project.dir} 2`), 'There is no project in'],
  ['its config is broken', (project) => project.write(configFile, '{"limits": '), 'config.json'],
  ['its cap is gone', (project) => project.write(configFile, {}), 'needs a cap'],
  ['its agent is gone', (project) => project.write(configFile, {limits: {maxTime: '1h'}, agent: 'codex'}), 'codex'],
])('the phone is told once when %s', async (_, mishap, cause) => {
  const {phone, project} = await withPhone(['a'], {limits: {maxTime: '1h'}})
  const night = await schedule(project, [])
  mishap(project)
  const {exitCode, stderr} = await night()
  expect(exitCode).not.toBe(0)
  expect(stderr).toContain(cause)
  expect(phone.messages).toMatchObject([
    {silent: false, text: expect.stringMatching(/^⚠️ .*: The scheduled build did not start/)},
  ])
  expect(phone.texts()[0]).toContain(cause)
  expect((await entryOf(project)).lastNight).toMatchObject({outcome: 'not-started', exitCode})
})

test('a project waits for its turn, and gets it when the other is killed', async () => {
  const shop = withStandInScheduler(plannedProject(['a']))
  const blog = ofSameUser(shop, plannedProject(['c']))
  const lingers = {sh: 'touch "$STAND_IN/began"; while [ -e "$STAND_IN/began" ]; do sleep 0.1; done'}
  shop.script({a: [lingers, {sh: 'touch a.txt'}]})
  const startShop = await schedule(shop)
  const startBlog = await schedule(blog, undefined, {user: shop, time: '23:45'})
  const first = startShop()
  await shop.waitFor('../began')
  const second = startBlog()
  await expect.poll(async () => (await listed(shop)).map(({state}) => state)).toEqual(['running', 'waiting'])
  expect(await startShop()).toMatchObject({exitCode: 0, all: ''})
  expect([shop.calls().length, blog.calls().length]).toEqual([1, 0])

  first.kill('SIGKILL')
  expect(await second).toMatchObject({exitCode: 0})
  expect(blog.calls()).toHaveLength(1)
  shop.sh('rm ../began')
  expect(await startShop(), 'the next night recovers').toMatchObject({exitCode: 0})
})

test('of two projects that are due together, the one whose last night ended first goes first', async () => {
  const shop = withStandInScheduler(plannedProject(['a']))
  const blog = ofSameUser(shop, plannedProject(['c']))
  const order = join(shop.root, 'order')
  const nights = []
  for (const [word, project, day] of [['shop', shop, 2] as const, ['blog', blog, 1] as const]) {
    project.script({'*': {sh: `echo ${word} | tee -a '${order}' > work`}})
    nights.push(await schedule(project, undefined, {user: shop}))
    const night = {endedAt: `2020-01-0${day}T00:00:00Z`, outcome: 'ran', exitCode: 0, message: ''}
    shop.write(`../home/.local/state/ralph-wiggum/schedules/nights/${(await entryOf(project)).name}.json`, night)
  }
  await Promise.all(nights.toReversed().map((start) => start()))
  expect(shop.read('../order')).toBe('blog\nshop\n')
})

test('a start that comes after the end of its night builds nothing', async () => {
  const {phone, project} = await withPhone()
  const hoursAgo = (hours: number) => new Date(Date.now() - hours * 3_600_000).toISOString().slice(11, 16)
  await schedule(project, ['--until', hoursAgo(4)], {time: hoursAgo(8)})
  const file = `../home/.local/state/ralph-wiggum/schedules/${(await entryOf(project)).name}.json`
  project.write(file, {...JSON.parse(project.read(file)), addedAt: '2020-01-01T00:00:00Z'})
  expect(await project.cli(['schedule', 'run', file])).toMatchObject({exitCode: 4})
  expect([project.calls(), phone.texts()]).toEqual([[], [expect.stringContaining('too late')]])
})
