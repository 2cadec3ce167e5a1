import {describe, expect, it} from 'vitest'
import {findTask, planSchema} from '../../src/model/plan'
import {findMove} from '../../src/model/task-move'

const task = (id, more = {}) => ({id, title: id, ...more})
const plan = planSchema.parse({
  specs: [
    {id: 'x', file: 'x.md', tasks: [task('z', {status: 'completed'}), task('a'), task('b', {dependsOn: ['a']})]},
    {id: 'y', file: 'y.md', tasks: [task('c'), task('d')]},
    {id: 'added', tasks: [task('e'), task('f', {first: true})]},
  ],
})
const move = (words) => {
  const [id, side, anchor] = words.split(' ')
  return findMove(plan, findTask(plan, id), side, findTask(plan, anchor))
}

describe('a move', () => {
  it.each([
    ['d before c', {specId: 'y', index: 0}],
    ['e before b', {specId: 'x', index: 2}],
    ['f after c', {specId: 'y', index: 1}],
    ['e before f', {specId: 'added', index: 1, first: true}],
    ['a before b', undefined],
  ])('%s', (words, expected) => expect(move(words)).toEqual(expected))

  it.each([
    ['b before a', 'it depends on a'],
    ['a after b', 'it depends on a'],
    ['d before b', 'the specs y and x'],
    ['a before z', 'z is completed'],
    ['a after a', 'itself'],
  ])('%s is refused', (words, reason) => expect(() => move(words)).toThrow(reason))
})
