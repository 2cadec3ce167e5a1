import {expect, test} from 'vitest'
import {jsonLines, plannedProject} from '../../support/scratch'
import {botToken} from '../../support/telegram-mock'

const odd = '<b>$(touch pwned)</b> {{x}} \\033'
const blocks = {say: `<TASK_BLOCKED reason="${odd} ${botToken}">`}
const env = {RALPH_TELEGRAM_BOT_TOKEN: botToken}

test('hooks get their events in order, as JSON, in the project folder and without the token', async () => {
  const names = ['run-started', 'task-done', 'task-blocked', 'task-failed', 'run-ended']
  const hooks = Object.fromEntries(names.map((name) => [name, 'cat >> ../events; env > ../env']))
  const scratch = plannedProject(['a', 'b', 'c'], {hooks}).script({b: blocks, c: {sh: 'touch broken'}})
  await scratch.cli('build', {env, cwd: `${scratch.dir}/.ralph-wiggum`})
  const events = jsonLines(scratch.read('../events'))
  expect(events.map(({type}) => type)).toEqual(names)
  expect(events[2]).toMatchObject({project: 'shop', reason: `${odd} [redacted]`, text: expect.stringContaining(odd)})
  expect([scratch.read('../env').includes(botToken), scratch.has('pwned')]).toEqual([false, false])
})

test.each([
  ['echo oops; exit 7', '30s', 'failed (exit code 7): oops'],
  ['sleep 600', '1s', ''],
])('the hook `%s` costs one warning and no task', async (command, hookTimeout, how) => {
  const scratch = plannedProject(['a', 'b'], {hooks: {'task-done': command}, limits: {hookTimeout}})
  const {exitCode, all} = await scratch.cli('build')
  expect([exitCode, all.split(`The task-done hook ${how}`).length - 1]).toEqual([0, 1])
})

test.runIf(process.platform === 'linux')('the desktop shows what needs a person, as text', async () => {
  const scratch = plannedProject(['a', 'b'], {notifications: {desktop: true}}).script({b: blocks})
  scratch.write('../bin/notify-send', `#!/bin/sh\nprintf '%s\\n' "$@" >> ../shown\n`, 0o755)
  await scratch.cli('build', {env})
  const shown = scratch.read('../shown')
  expect(shown).toContain('--\n🚧 shop: blocked: Build b\n&lt;b&gt;$(touch pwned)&lt;/b&gt; {{x}} \\\\033 [redacted]')
  expect(shown.match(/shop: \w+/g)).toEqual(['shop: blocked', 'shop: build'])
})
