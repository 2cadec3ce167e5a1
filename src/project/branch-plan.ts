import * as z from 'zod'
import {decisionId, listDecisions, recordDecision} from '../model/decisions'
import {findTask, isSettled, type Plan, type Task, tasksOf} from '../model/plan'
import {unlessFails} from '../model/problem'
import {gitOutput} from '../system/repository'
import type {Project} from './locate'
import {PlanStore} from './plan-store'
import {stateFile} from './state-file'
import {ourFileAt, planAt} from './work-branches'

/** By branch. The checkout's plan may still have these decisions, and must not bring them back. */
const dropped = stateFile('dropped-decisions.json', z.record(z.string(), z.array(z.string())), {})

export function noteDroppedDecisions(project: Project, branch: string, ids: readonly string[]): void {
  const all = dropped.read(project)
  if (ids.length > 0) dropped.write(project, {...all, [branch]: [...(all[branch] ?? []), ...ids]})
}

export function forgetDroppedDecisions(project: Project, branch: string): void {
  const {[branch]: ids, ...others} = dropped.read(project)
  if (ids) dropped.write(project, others)
}

/** Gives the plan in `store` the specs, tasks and decisions that only the checkout's plan has. */
export function addNewTasks(checkout: Project, store: PlanStore, branch = ''): void {
  const {specs} = new PlanStore(checkout).plan
  for (const spec of specs) {
    const there = store.plan.specs.find(({id}) => id === spec.id)
    if (!there) store.putSpec(spec, {})
    else
      for (const task of spec.tasks)
        if (!findTask(store.plan, task.id) && !there.plannedIds?.includes(task.id)) store.addTask(spec.id, task)
  }
  const unwanted = dropped.read(checkout)[branch] ?? []
  // Looked up afresh, since adding a task rewrites the plan.
  for (const there of store.plan.specs) {
    const decided = specs.find(({id}) => id === there.id)?.userDecisions ?? []
    const known = new Set([...unwanted, ...listDecisions(there).map(({id}) => id)])
    for (const decision of decided.filter((each) => !known.has(decisionId(there, each))))
      store.updateSpec(there, recordDecision(there, decision))
  }
}

/** The plan as the next build on `branch` will have it, with what the user has settled or archived here since. */
export function branchPlan(
  project: Project,
  branch: string,
  here: Plan,
  text: string | undefined = ourFileAt(project, `refs/heads/${branch}`, 'plan'),
): Plan {
  const store = new PlanStore(project, () => {}, text)
  addNewTasks(project, store, branch)
  for (const task of settledSince(project, branch, here, store.plan)) store.updateTask(task.id, task)
  const {archived = store.plan.archived} = here
  const specs = store.plan.specs.filter((spec) => !archived?.some(({id}) => id === spec.id))
  return {...store.plan, specs, archived}
}

/** The tasks that are open on the branch, and were settled in the checkout after the two had parted. */
export function settledSince(project: Project, branch: string, here: Plan, there: Plan): Task[] {
  const open = new Set(tasksOf(there).flatMap((task) => (isSettled(task) ? [] : task.id)))
  const differing = tasksOf(here).filter((task) => isSettled(task) && open.has(task.id))
  if (differing.length === 0) return []
  const fork = unlessFails(() => gitOutput(project.dir, ['merge-base', 'HEAD', `refs/heads/${branch}`]).trim())
  const before = fork ? planAt(project, fork) : undefined
  const settledBefore = new Set(tasksOf(before ?? {specs: []}).flatMap((task) => (isSettled(task) ? task.id : [])))
  return differing.filter(({id}) => !settledBefore.has(id))
}
