import {once} from 'node:events'
import {createServer} from 'node:http'
import {dirname, join} from 'node:path'
import {execa} from 'execa'
import {expect, onTestFinished, test} from 'vitest'
import {checkout} from '../../../scripts/bundle.js'
import {Scratch} from '../../support/scratch'

function demo(scratch: Scratch, args: string[] = [], env = {}) {
  // The example's gate needs the npm that sits beside node.
  const PATH = `${scratch.env.PATH}:${dirname(process.execPath)}`
  return execa(process.execPath, [join(checkout, 'scripts/demo.js'), ...args], {
    env: {...scratch.env, PATH, npm_config_update_notifier: 'false', ...env},
    extendEnv: false,
    reject: false,
    all: true,
    input: '',
  })
}

test("the demo mends a gate, parks a blocked task, and uses nothing of the user's", async () => {
  const alerts = []
  const telegram = createServer((request, response) => response.end(String(alerts.push(request.url))))
  await once(telegram.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void telegram.close())
  const settings = {botToken: '1:user', chatId: '1', apiRoot: `http://127.0.0.1:${telegram.address().port}`}
  const scratch = new Scratch()
    .write('../home/.config/ralph-wiggum/config.json', {
      notifications: {telegram: settings},
      limits: {attemptsPerTask: 1},
    })
    .write('../home/.gitconfig', '[user]\nuseConfigOnly = true\n[core]\nhooksPath = ~/hooks\n')
    .write('../home/hooks/pre-commit', '#!/bin/sh\nexit 1\n', 0o755)

  const {exitCode, all} = await demo(scratch)
  expect(exitCode, all).toBe(0)
  expect(all).toContain('scripted stand-in')
  expect({alerts, ownAgentCalls: scratch.calls()}).toEqual({alerts: [], ownAgentCalls: []})

  scratch.dir = all.match(/^The project is in (.*)$/m)[1]
  expect(scratch.log('--grep=^Ralph-Task: main')).toEqual([
    'feat: split a bill into shares',
    'feat: add a tip to a bill',
    'feat: print a receipt',
  ])
  expect(scratch.tasks()).toMatchObject({
    'split-1': {status: 'completed', retryCount: 1},
    'currency-1': {status: 'blocked'},
  })
  expect(scratch.sh('git show ralph/parked/currency-1:src/euros.js')).toContain('inEuros')
  expect(scratch.sh('node --test --test-reporter=tap')).toMatch(/^# pass 4\n# fail 0$/m)
})

test("--agent runs the user's own agent, and a step that fails ends the demo", async () => {
  const scratch = new Scratch().script({'*': {say: '<TASK_BLOCKED reason="not today">'}})
  const {exitCode, all} = await demo(scratch, ['--agent', 'claude'])
  expect(exitCode, all).toBe(3)
  expect(all).toContain('The demo ended at `ralph-wiggum-cli plan`')
  expect(scratch.calls().map(({task}) => task)).toEqual(['split'])
})
