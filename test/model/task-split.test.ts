import {expect, test} from 'vitest'
import {findTask, planSchema} from '../../src/model/plan'
import {readSplit} from '../../src/model/task-split'

const task = (id, more = {}) => ({id, title: `Build ${id}`, ...more})
const failed = task('a', {status: 'failed', blockedReason: 'A gate failed.', model: 'big'})
const planOf = (tasks, waitsFor = ['a']) =>
  planSchema.parse({
    specs: [
      {id: 'cart', plannedIds: ['gone'], tasks},
      {id: 'pay', dependsOn: ['a'], tasks: [task('p', {dependsOn: waitsFor})]},
    ],
  })
const given = planOf([failed])
const read = (tasks, waitsFor?) =>
  readSplit({given, current: given, written: planOf(tasks, waitsFor)}, findTask(given, 'a'))

test.each([
  ['removed', [task('x'), task('y')], ['x', 'y']],
  ['skipped', [{...failed, status: 'skipped'}, task('x')], ['x']],
  ['left failed', [failed, task('x')], ['x']],
  ['reworded', [task('a', {title: 'Build less'})], ['cart-1']],
  ['opened again after a new task', [task('x'), task('a')], ['x', 'cart-1']],
  ['replaced under an id that was used', [task('gone'), task('cart-1')], ['cart-2', 'cart-1']],
])('a task that is %s is split, and its dependants wait for every part', (_, tasks, ids) => {
  expect(read(tasks)).toMatchObject({
    parts: ids.map((id) => ({id, splitFrom: 'a', status: 'pending'})),
    rewired: {specs: new Map([['pay', ids]]), tasks: new Map([['p', ids]])},
  })
})

test("the planner's own rewiring is taken, but not its choice of status or model", () => {
  expect(read([task('x', {status: 'completed', model: 'other', dependsOn: ['a']}), task('y')], ['x'])).toMatchObject({
    parts: [{status: 'pending', model: 'big', dependsOn: []}, {}],
    rewired: {tasks: new Map([['p', ['x']]])},
  })
})

test.each([
  ['no change', [failed], 'no new task'],
  ['dropping the task', [], 'no new task'],
  ['calling it done', [{...failed, status: 'completed'}], 'no new task'],
  ['only opening it again', [task('a')], 'no new task'],
  ['a cycle', [task('x', {dependsOn: ['p']})], 'cycle'],
  ['an unknown dependency', [task('x', {dependsOn: ['z']})], 'not in the plan'],
  ['one id twice', [task('x'), task('x')], 'used twice'],
  ['too many parts', [...'stuvwxyzq'].map((id) => task(id)), '9 new tasks'],
])('%s is no answer', (_, tasks, fault) => {
  expect(read(tasks)).toEqual({kind: 'fault', fault: expect.stringContaining(fault)})
})
