import fc from 'fast-check'
import {expect, test} from 'vitest'
import {planFaults} from '../../src/model/plan-faults'
import {nextTask, workOrder} from '../../src/model/schedule'
import {planOf} from '../support/plan-of'
import {holds} from '../support/seeded'

const anyStatus = fc.constantFrom(
  ...Array(5).fill('pending'),
  'in_progress',
  'completed',
  'skipped',
  'blocked',
  'failed',
)

/** Dependencies are drawn as numbers, and then name any task or spec: earlier, later, or in a cycle. */
function plans(status: fc.Arbitrary<string>) {
  const picks = fc.oneof(fc.constant(undefined), fc.constant([]), fc.array(fc.nat(99), {maxLength: 2}))
  const tasks = fc.array(fc.record({status, picks}), {minLength: 1, maxLength: 4})
  const spec = fc.record({status, picks, tasks, priority: fc.option(fc.nat(11), {nil: undefined})})
  return fc.array(spec, {minLength: 1, maxLength: 4}).map((specs) => {
    const ids = specs.flatMap((drawn, s) => [`s${s}`, ...drawn.tasks.map((_, t) => `s${s}-${t}`)])
    const named = ({picks, ...rest}, id) => ({...rest, id, dependsOn: picks?.map((pick) => ids[pick % ids.length])})
    return planOf(
      ...specs.map((drawn, s) => ({
        ...named(drawn, `s${s}`),
        tasks: drawn.tasks.map((task, t) => named(task, `s${s}-${t}`)),
      })),
    )
  })
}
const selections = fc.constantFrom({}, {}, {}, {spec: 's0'}, {spec: 's1'}, {task: 's0-1'}, {task: 's1-0'})

/** The open tasks as a flat list, best first, each with the ids of the unsettled tasks that it needs. */
function openTasks(plan, selection) {
  const rows = plan.specs.flatMap((spec) => spec.tasks.map((task) => ({spec, task})))
  const unsettled = rows.filter(({spec, task}) => spec.status !== 'skipped' && !/completed|skipped/.test(task.status))
  const priorities = [...Array(12).keys(), undefined]
  return priorities
    .flatMap((priority) => unsettled.filter(({spec}) => spec.priority === priority))
    .filter(({task}) => /pending|in_progress/.test(task.status))
    .filter(({spec, task}) => Object.values(selection).every((id) => id === spec.id || id === task.id))
    .map(({spec, task}) => {
      const named = [spec.dependsOn, task.dependsOn].flat()
      const needed = unsettled.filter((row) => named.includes(row.task.id) || named.includes(row.spec.id))
      return {id: task.id, needs: needed.map((row) => row.task.id)}
    })
}

function modelOrder(plan, selection, lands = (_turn: number) => true) {
  const open = openTasks(plan, selection)
  const tried: string[] = []
  const landed: string[] = []
  for (;;) {
    const next = open.find(({id, needs}) => !tried.includes(id) && needs.every((need) => landed.includes(need)))
    if (!next) return tried
    if (lands(tried.length)) landed.push(next.id)
    tried.push(next.id)
  }
}

test('the order of work is that of the model, and working it out changes nothing', () => {
  holds(
    fc.property(plans(anyStatus), selections, (plan, selection) => {
      const before = structuredClone(plan)
      expect(workOrder(plan, selection).map(({task}) => task.id)).toEqual(modelOrder(before, selection))
      expect(plan).toEqual(before)
    }),
  )
})

test('a task that is set aside holds up what depends on it, and nothing else', () => {
  const fates = fc.array(fc.constantFrom('completed', 'completed', 'blocked', 'failed'), {minLength: 16, maxLength: 16})
  holds(
    fc.property(plans(anyStatus), selections, fates, (plan, selection, fate) => {
      const expected = modelOrder(plan, selection, (turn) => fate[turn] === 'completed')
      const tried: string[] = []
      for (let next = nextTask(plan, selection); next && tried.length <= 16; next = nextTask(plan, selection)) {
        next.task.status = fate[tried.length]
        tried.push(next.task.id)
      }
      expect(tried).toEqual(expected)
    }),
  )
})

test('a fresh plan can be built to its end exactly when it is found to have no cycle', () => {
  holds(
    fc.property(plans(fc.constant('pending')), (plan) => {
      const total = plan.specs.flatMap((spec) => spec.tasks).length
      expect(workOrder(plan, {}).length === total).toBe(planFaults(plan).length === 0)
    }),
  )
})
