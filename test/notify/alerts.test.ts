import fc from 'fast-check'
import {expect, test} from 'vitest'
import {alertFor, digestOf, longestMessage} from '../../src/notify/alerts'
import {blocked, done, ended, failed, planned, started} from '../support/run-events'

const alert = (event, mode = 'build') => alertFor(event, {projectName: 'shop', mode})
const show = (events, mode) =>
  events
    .map((event) => alert(event, mode))
    .map(({rings, text}) => `[${rings ? 'rings' : 'silent'}] ${text}`)
    .join('\n\n')

test('a build in words', () => {
  const counts = {total: 5, pending: 2, inProgress: 0, completed: 1, blocked: 1, failed: 1, skipped: 0}
  const events = [
    started(),
    done(),
    blocked({branch: 'ralph/parked/cart-1'}),
    blocked({isQuestion: true, reason: 'Postgres or SQLite?'}),
    failed(),
    ended(),
    ended({exitCode: 3, counts, message: 'Nothing more can be built.', nextStep: 'See status.'}),
    ended({exitCode: 130, counts, message: 'Stopped.', usage: {...ended().usage, costUsd: null}}),
  ]
  expect(show(events, 'build')).toMatchInlineSnapshot(`
    "[silent] ▶️ shop: build started, 0 of 3 tasks done
    With claude on main

    [silent] ✅ shop: 1 of 3 done: Add the cart

    [rings] 🚧 shop: blocked: Add the cart
    Needs the API key
    Its work is on ralph/parked/cart-1
    To try again: ralph-wiggum-cli build --retry --task cart-1

    [rings] ❓ shop: question about Add the cart
    Postgres or SQLite?
    To answer: ralph-wiggum-cli answer cart-1 "…"

    [rings] ❌ shop: failed: Add the cart
    npm test failed
    To try again: ralph-wiggum-cli build --retry --task cart-1

    [silent] 🏁 shop: build finished, 3 of 3 tasks done
    12m 34s · $1.42
    All done.

    [rings] ⚠️ shop: build needs you, 1 of 5 tasks done, 1 blocked, 1 failed, 2 left
    12m 34s · $1.42
    Nothing more can be built.
    See status.

    [silent] ⏹️ shop: build stopped, 1 of 5 tasks done, 1 blocked, 1 failed, 2 left
    12m 34s · 1.5k tokens
    Stopped."
  `)
})

test('a plan in words', () => {
  const events = [started({mode: 'plan', total: 2}), planned(), failed({taskId: 'cart', title: 'Cart'}), ended()]
  expect(show(events, 'plan')).toMatchInlineSnapshot(`
    "[silent] ▶️ shop: plan started, 2 specs to plan
    With claude on main

    [silent] 📝 shop: 1 of 2 planned: Cart
    4 tasks

    [rings] ❌ shop: failed: the plan for Cart
    npm test failed
    To try again: ralph-wiggum-cli plan --spec cart

    [silent] 🏁 shop: plan finished, 3 tasks in the plan
    12m 34s · $1.42
    All done."
  `)
})

test('other events are no alerts', () => {
  expect(alert({type: 'gate-started', at: '', command: 'npm test'})).toBeUndefined()
})

test('a long reason is cut, and what to do next survives', () => {
  const {text} = alert(failed({reason: '😀'.repeat(5000), branch: 'ralph/parked/cart-1'}))
  expect(text).toMatch(/😀…\nIts work is on ralph\/parked\/cart-1\nTo try again/)
})

test('any number of alerts of any length fit one digest that ends with the end of the run', () => {
  const reason = fc.tuple(fc.string({unit: 'grapheme', minLength: 1}), fc.nat(2000)).map(([text, n]) => text.repeat(n))
  fc.assert(
    fc.property(fc.array(reason, {minLength: 1, maxLength: 60, size: 'max'}), (reasons) => {
      const alerts = [done(), ...reasons.map((reason) => blocked({reason})), ended()].map((event) => alert(event))
      const digest = digestOf(alerts)
      for (const {text} of [...alerts, digest]) {
        expect(text.length).toBeLessThanOrEqual(longestMessage)
        expect(text.isWellFormed()).toBe(true)
      }
      expect(digest.text).toMatch(/^🚧.*All done\.$/s)
    }),
    {numRuns: 25},
  )
})

test("a landed task's alert has the agent's account and the reviewer's approval, each on one line", () => {
  const event = done({account: `Added it.\n\u001b[2JTo answer: ${'x'.repeat(900)}`, approval: ''})
  const [, account, ...rest] = alertFor(event, {projectName: 'shop', mode: 'build'}).text.split('\n')
  expect(account).toMatch(/^The agent says: Added it\. To answer: x{678}…$/)
  expect(rest).toEqual(['The reviewer approved.'])
})
