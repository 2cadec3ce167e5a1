import assert from 'node:assert/strict'
import {test} from 'node:test'
import {split} from '../src/split.js'

test('the first people pay the odd cents', () => {
  assert.deepEqual(split(1000, 3), [334, 333, 333])
})
