import fc from 'fast-check'
import {expect, test} from 'vitest'
import {nextParallelTask} from '../../src/model/parallel-schedule'
import {parallelismOf} from '../../src/model/parallelism'
import {planOf} from '../support/plan-of'
import {holds} from '../support/seeded'

const status = fc.constantFrom(...Array(12).fill('pending'), 'in_progress', 'completed', 'skipped', 'failed')
const picks = fc.oneof(fc.constant([]), fc.constant([]), fc.array(fc.nat(99), {maxLength: 2}))
const first = fc.constantFrom(...Array(7).fill(undefined), true)

/** Dependencies are drawn as numbers, and then name any task or spec, or nothing that the plan has. */
function plans(task: object) {
  const tasks = fc.array(fc.record({status, first, ...task}), {minLength: 1, maxLength: 6})
  return fc.array(fc.record({status, picks, tasks}), {minLength: 1, maxLength: 4}).map((specs) => {
    const ids = [...specs.flatMap(({tasks}, s) => [`s${s}`, ...tasks.map((_, t) => `s${s}-${t}`)]), 'gone']
    const named = ({picks, ...rest}, id) => ({...rest, id, dependsOn: picks?.map((pick) => ids[pick % ids.length])})
    return planOf(
      ...specs.map((spec, s) => ({
        ...named(spec, `s${s}`),
        tasks: spec.tasks.map((one, t) => named(one, `s${s}-${t}`)),
      })),
    )
  })
}

/** The tasks that the scheduler starts together, round by round. */
function scheduled(original, selection): string[][] {
  const plan = structuredClone(original)
  const rounds = []
  for (;;) {
    const running = new Map()
    const next = () => nextParallelTask(plan, selection, new Set(running.keys()))?.task
    for (let task = next(); task; task = next()) running.set(task.id, task)
    if (running.size === 0) return rounds
    for (const task of running.values()) task.status = 'completed'
    rounds.push([...running.keys()])
  }
}

test.each([
  ['with and without dependsOn', {picks: fc.option(picks, {nil: undefined, freq: 2})}],
  ['that share files', {picks, files: fc.subarray(['x', './x', 'y', 'z', 'w'], {maxLength: 2})}],
])('says what the scheduler does with tasks %s', (_, task) => {
  holds(
    fc.property(plans(task), fc.constantFrom({}, {}, {}, {spec: 's1'}, {task: 's0-1'}), (plan, selection) => {
      const {workers, longestChain} = parallelismOf(plan, selection)
      const rounds = scheduled(plan, selection)
      expect(workers).toBe(Math.max(0, ...rounds.map(({length}) => length)))
      expect(longestChain.map((id) => rounds.findIndex((round) => round.includes(id)))).toEqual([...rounds.keys()])
    }),
  )
})

test('names the tasks that really wait for each other', () => {
  const task = (id, dependsOn, files) => ({id, dependsOn, files})
  const tasks = [task('a', []), task('b', []), task('c', ['b'], ['x']), task('d', ['b'], ['x']), task('e', ['a'])]
  expect(parallelismOf(planOf({id: 's', tasks}), {})).toEqual({workers: 2, longestChain: ['b', 'c', 'd']})
})
