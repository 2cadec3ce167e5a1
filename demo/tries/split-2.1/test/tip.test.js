import assert from 'node:assert/strict'
import {test} from 'node:test'
import {addTip} from '../src/tip.js'

test('rounds the tip to the nearest cent', () => {
  assert.equal(addTip(999, 15), 1149)
})
