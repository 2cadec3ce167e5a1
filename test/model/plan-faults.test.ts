import {expect, test} from 'vitest'
import {planFaults} from '../../src/model/plan-faults'
import {planOf} from '../support/plan-of'

const needs = (id: string, ...dependsOn: string[]) => ({id, dependsOn})

test('a diamond, a dependency across specs and an id shared by a spec and a task are sound', () => {
  const plan = planOf(
    {id: 'a', tasks: ['a', needs('b', 'a'), needs('c', 'a'), needs('d', 'b', 'c')]},
    {id: 'next', dependsOn: ['a'], tasks: [needs('e', 'd')]},
  )
  expect(planFaults(plan)).toEqual([])
})

test('a duplicate id is named at its second use', () => {
  expect(planFaults(planOf({id: 's', tasks: ['a']}, {id: 's', tasks: ['b', 'a']}))).toEqual([
    {path: ['specs', 1, 'id'], message: 'the id "s" is used twice'},
    {path: ['specs', 1, 'tasks', 1, 'id'], message: 'the id "a" is used twice'},
  ])
})

test('an unknown id is named with what depends on it', () => {
  expect(planFaults(planOf({id: 's', dependsOn: ['gone'], tasks: [needs('a', 'lost')]}))).toEqual([
    {path: ['specs', 0, 'dependsOn'], message: '"s" depends on "gone", which is not in the plan'},
    {path: ['specs', 0, 'tasks', 0, 'dependsOn'], message: '"a" depends on "lost", which is not in the plan'},
  ])
})

test.each([
  ['a -> a', [{id: 's', tasks: [needs('a', 'a')]}]],
  ['b -> c -> b', [{id: 's', tasks: [needs('a', 'b'), needs('b', 'c'), needs('c', 'b')]}]],
  ['s -> a -> s', [{id: 's', tasks: [needs('a', 's')]}]],
  [
    's -> t -> s',
    [
      {...needs('s', 't'), tasks: ['a']},
      {...needs('t', 's'), tasks: ['b']},
    ],
  ],
  [
    's -> a -> b -> s',
    [
      {id: 's', tasks: [needs('a', 'b')]},
      {...needs('t', 's'), tasks: ['b']},
    ],
  ],
])('the cycle %s is spelled out', (cycle, specs) => {
  expect(planFaults(planOf(...specs)).map(({message}) => message)).toEqual([`dependency cycle: ${cycle}`])
})

test('a chain deeper than the call stack is sound', () => {
  const chain = Array.from({length: 20_000}, (_, n) => needs(`t${n}`, `t${n + 1}`))
  expect(planFaults(planOf({id: 's', tasks: [...chain, 't20000']}))).toEqual([])
})
