import assert from 'node:assert/strict'
import {test} from 'node:test'
import {receipt} from '../src/receipt.js'

test('has a line per person, tip included', () => {
  assert.equal(receipt(1000, 10, ['Ann', 'Bo']), 'Ann: $5.50\nBo: $5.50')
})
