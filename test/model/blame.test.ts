import {expect, test} from 'vitest'
import {blame, isOpenError, needsProbe} from '../../src/model/blame'
import {rejected} from '../../src/model/outcome'

const errored = {kind: 'errored', reason: 'Acme reports an error: no marmalade.'}
const overloaded = {kind: 'limited', reason: 'Acme is limited: overloaded.'}
const untilNoon = {kind: 'limited', reason: 'Acme is limited.', reset: {at: 1, exact: true}}
const loggedOut = {kind: 'unavailable', reason: 'Acme is not logged in.', nextStep: 'Log in.'}

test.each([
  [errored, 1, false],
  [errored, 2, false],
  [errored, 3, true],
  [errored, 4, true],
  [overloaded, 7, false],
  [overloaded, 8, true],
  [untilNoon, 99, false],
  [loggedOut, 99, false],
  [rejected('context', 'Out of context.'), 99, false],
])('%j, %i times in a row, is probed: %s', (outcome, inARow, expected) => {
  expect(isOpenError(outcome) && needsProbe(outcome, inARow)).toBe(expected)
})

const out = {kind: 'limited', reason: 'Acme reports an error: no marmalade. It fails on a tiny test prompt too.'}

test.each([
  [{kind: 'verified'}, {kind: 'rejected', cause: {kind: 'crash', summary: expect.stringContaining('no marmalade')}}],
  [errored, out],
  [rejected('timeout', 'It was ended.'), out],
  [rejected('crash', 'It crashed.'), out],
  [untilNoon, untilNoon],
  [loggedOut, loggedOut],
  [{kind: 'interrupted'}, {kind: 'interrupted'}],
])('a probe that ends as %j makes the error %j', (probed, expected) => {
  expect(blame(errored, probed)).toMatchObject(expected)
})
