import {expect, test} from 'vitest'
import {planFile, plannedProject} from '../../support/scratch'
import {botToken, TelegramMock} from '../../support/telegram-mock'

async function project(tasks, telegram = {}) {
  const mock = await TelegramMock.start()
  const scratch = plannedProject(tasks).write('.ralph-wiggum/config.local.json', mock.config(telegram))
  return {mock, scratch}
}

test('a build tells the phone what landed and what needs a person', async () => {
  const {mock, scratch} = await project(['a', 'b', 'c'])
  scratch.script({b: {say: '<TASK_BLOCKED reason="needs the <prod> key & a *yes*">'}, c: {sh: 'touch broken'}})
  expect((await scratch.cli('build')).exitCode).toBe(3)
  expect(mock.messages).toMatchObject([
    {silent: true, text: expect.stringContaining('shop: build started, 0 of 3 tasks done')},
    {silent: true, text: expect.stringContaining('shop: 1 of 3 done: Build a')},
    {silent: false, text: expect.stringContaining('shop: blocked: Build b\nneeds the <prod> key & a *yes*')},
    {silent: false, text: expect.stringMatching(/shop: failed: Build c\n.*broken.*ralph\/parked\/c/s)},
    {
      silent: false,
      text: expect.stringMatching(/shop: build needs you, 1 of 3 tasks done, 1 blocked, 1 failed\n.*\$1\.25/),
    },
  ])
})

test('a plan tells the phone about each spec', async () => {
  const {mock, scratch} = await project([])
  const spec = {
    id: 'cart',
    file: 'specs/cart.md',
    name: 'Cart',
    tasks: [{id: 'cart-1', title: 'Add it', dependsOn: []}],
  }
  scratch.write(planFile, {specs: []}).write('../planned.json', {specs: [spec]})
  scratch.script({cart: {sh: `cp "$STAND_IN/planned.json" ${planFile}`}})
  expect((await scratch.cli('plan')).exitCode).toBe(0)
  expect(mock.texts().map((text) => text.split('\n')[0])).toEqual([
    '▶️ shop: plan started, 1 spec to plan',
    '📝 shop: 1 of 1 planned: Cart',
    '🏁 shop: plan finished, 1 task in the plan',
  ])
})

test.each(['hang', 'drop'])('a Telegram that can only %s costs one warning and no task', async (outage) => {
  const {mock, scratch} = await project(['a', 'b'])
  mock.outage = outage
  const {exitCode, all} = await scratch.cli('build')
  expect([exitCode, scratch.statuses()]).toEqual([0, ['completed', 'completed']])
  expect(all.match(/Some alerts may not arrive/g)).toHaveLength(1)
})

test('nothing is sent when alerts are off', async () => {
  const {mock, scratch} = await project(['a'], {enabled: false})
  expect([(await scratch.cli('build')).exitCode, mock.requests]).toEqual([0, []])
})

test('the token reaches no output, log, commit, message or child', async () => {
  const {mock, scratch} = await project(['a', 'b'])
  scratch.script({b: {sh: 'echo half > b.txt', say: `<TASK_BLOCKED reason="I found ${botToken}">`}})
  mock.faults = ['page']
  const {exitCode, all} = await scratch.cli('build -v', {env: {RALPH_TELEGRAM_BOT_TOKEN: botToken}})
  expect(exitCode).toBe(3)
  expect(mock.texts().join()).toContain('I found [redacted]')
  expect(JSON.stringify([all, mock.messages, scratch.calls(), scratch.sh('git log --all -p')])).not.toContain(botToken)
  expect(scratch.sh(`grep -rl '${botToken}' .`)).toBe('./.ralph-wiggum/config.local.json')
})
