import assert from 'node:assert/strict'
import {test} from 'node:test'
import {inEuros} from '../src/euros.js'

test('converts at the fixed rate', () => {
  assert.equal(inEuros(1000), '€9.00')
})
