import {type Task, unarchivedId, usedTaskIds} from '../model/plan'
import type {PlanRequest, Receipt} from '../model/requests'
import {count} from '../model/text'
import type {PlanStore} from './plan-store'

type ImportRequest = Extract<PlanRequest, {type: 'import'}>

/** Adds tasks that bring their own ids. An id that the plan has ever used is passed over, so a repeat adds nothing. */
export function importTasks(store: PlanStore, {spec, specName, tasks}: ImportRequest): Receipt {
  const used = usedTaskIds(store.plan)
  const id = unarchivedId(store.plan, spec)
  const fresh = tasks
    .filter((task) => !used.has(task.id))
    .map((task): Task => ({...task, status: 'pending', addedBy: 'import'}))
  if (store.plan.specs.some((known) => known.id === id)) for (const task of fresh) store.addTask(id, task)
  else if (fresh.length > 0) store.putSpec({id, name: specName, status: 'pending', tasks: fresh}, {})
  return {message: `Added ${count(fresh.length, 'task')} to ${id}.`}
}
