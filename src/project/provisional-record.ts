import * as z from 'zod'
import {findTask, taskSchema} from '../model/plan'
import type {Project} from './locate'
import {stateFile} from './state-file'
import type {Records} from './task-record'

const beforeSchema = z.object({
  specId: z.string(),
  taskId: z.string(),
  /** The entry that PROGRESS.md is about to get. */
  what: z.enum(['undone', 'done']),
  tasks: z.array(taskSchema),
  /** The decision that is about to be recorded. */
  feedback: z.string().optional(),
})

const before = stateFile('plan-before.json', beforeSchema.nullable(), null)

/** The plan is written before the commit that the user asked for. This is what puts it back, after a crash too. */
export function notePlanBefore({project}: Records, state: z.infer<typeof beforeSchema>): void {
  before.write(project, state)
}

export function forgetPlanBefore(project: Project): void {
  before.write(project, null)
}

/** For when that commit was not made after all. */
export function restorePlanBefore({project, store, progress}: Records): void {
  const state = before.read(project)
  if (!state) return
  progress.removeLast(state.what, state.taskId)
  for (const earlier of state.tasks) {
    const now = findTask(store.plan, earlier.id)?.task
    if (now)
      store.updateTask(now.id, {...Object.fromEntries(Object.keys(now).map((key) => [key, undefined])), ...earlier})
  }
  const spec = store.plan.specs.find(({id}) => id === state.specId)
  if (spec && state.feedback) {
    const kept = spec.userDecisions?.filter(({text, taskId}) => text !== state.feedback || taskId !== state.taskId)
    store.updateSpec(spec, {userDecisions: kept?.length ? kept : undefined})
  }
  forgetPlanBefore(project)
}
