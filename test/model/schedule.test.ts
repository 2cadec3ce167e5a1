import {expect, test} from 'vitest'
import {findTask} from '../../src/model/plan'
import {nextTask, unmetDependencies, workOrder} from '../../src/model/schedule'
import {planOf} from '../support/plan-of'

const order = (plan, selection = {}) => workOrder(plan, selection).map(({task}) => task.id)

test('specs go by priority, ties and tasks in file order, and a spec with none goes last', () => {
  const plan = planOf(
    {id: 'none', tasks: ['n']},
    {id: 'ten', priority: 10, tasks: ['t']},
    {id: 'z', priority: 2, tasks: ['z2', 'z1']},
    {id: 'a', priority: 2, tasks: ['a1']},
  )
  expect(order(plan)).toEqual(['z2', 'z1', 'a1', 't', 'n'])
})

test('a task runs as soon as what it depends on has', () => {
  expect(order(planOf({id: 's', tasks: [{id: 'a', dependsOn: ['b']}, 'b', 'c']}))).toEqual(['b', 'a', 'c'])
})

test.each([
  ['completed', ['b', 'c']],
  ['skipped', ['b', 'c']],
  ['blocked', ['c']],
  ['failed', ['c']],
  ['in_progress', ['a', 'b', 'c']],
])('when a dependency is %s, the order is %j', (status, expected) => {
  expect(order(planOf({id: 's', tasks: [{id: 'a', status}, {id: 'b', dependsOn: ['a']}, 'c']}))).toEqual(expected)
})

test('a spec waits for every task of the spec it depends on, whatever that spec says of itself', () => {
  const plan = planOf(
    {id: 'ui', priority: 1, dependsOn: ['api'], tasks: ['u']},
    {id: 'api', priority: 2, status: 'completed', tasks: ['a1', 'a2']},
  )
  expect(order(plan)).toEqual(['a1', 'a2', 'u'])
})

test('a skipped spec is not built and holds nothing up', () => {
  const plan = planOf(
    {id: 'old', status: 'skipped', tasks: ['o']},
    {id: 'new', dependsOn: ['old'], tasks: [{id: 'n', dependsOn: ['o']}]},
  )
  expect(order(plan)).toEqual(['n'])
})

test('an id that names both a task and a spec means the kind of the dependant', () => {
  const plan = planOf(
    {id: 'x', tasks: [{id: 'x', status: 'completed'}, 'rest']},
    {id: 'by-task', tasks: [{id: 't', dependsOn: ['x']}]},
    {id: 'by-spec', dependsOn: ['x'], tasks: ['s']},
  )
  expect(['t', 's'].map((id) => unmetDependencies(plan)(findTask(plan, id)))).toEqual([[], ['x']])
})

test('a selection narrows the work and still honours dependencies outside it', () => {
  const plan = planOf({id: 'one', tasks: ['a', 'b']}, {id: 'two', tasks: [{id: 'c', dependsOn: ['a']}, 'd']})
  expect(order(plan, {spec: 'two'})).toEqual(['d'])
  expect(order(plan, {task: 'b'})).toEqual(['b'])
  expect(nextTask(plan, {task: 'c'})).toBeUndefined()
})

test('working out the order changes no task', () => {
  const plan = planOf({id: 's', tasks: ['a']})
  expect(workOrder(plan, {})[0].task.status).toBe('pending')
  expect(plan).toEqual(planOf({id: 's', tasks: ['a']}))
})
