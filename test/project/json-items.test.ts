import {expect, it} from 'vitest'
import {editJsonObject} from '../../src/project/json-file'
import {moveJsonItem} from '../../src/project/json-items'

const object = '{\n  "a": 1, // one\n  // above\n  "b": 2, // two\n  "c": 3 // three\n}'

it.each([
  ['a', '{\n  // one\n  // above\n  "b": 2, // two\n  "c": 3 // three\n}'],
  ['b', '{\n  "a": 1, // one\n  // above\n  // two\n  "c": 3 // three\n}'],
  ['c', '{\n  "a": 1, // one\n  // above\n  "b": 2 // two\n  // three\n}'],
])('removing the key %s keeps every comment', (key, expected) => {
  expect(editJsonObject(object, [], {[key]: undefined})).toBe(expected)
})

it.each([
  ['{"x": [1], "y": [\r\n\t2, // a, b\r\n]}', '{"x": [], "y": [\r\n\t2, // a, b\r\n\t1,\r\n]}'],
  ['{"x": [\n 1 // one\n], "y": [2]}', '{"x": [\n], "y": [2,\n 1 // one\n]}'],
])('an item moves between lists of any layout: %j', (text, expected) => {
  expect(moveJsonItem(text, {list: ['x'], index: 0}, {list: ['y'], index: 1})).toBe(expected)
})
