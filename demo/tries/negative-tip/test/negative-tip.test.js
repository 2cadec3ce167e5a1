import assert from 'node:assert/strict'
import {test} from 'node:test'
import {addTip} from '../src/tip.js'

test('refuses a negative tip', () => {
  assert.throws(() => addTip(1000, -5), RangeError)
})
