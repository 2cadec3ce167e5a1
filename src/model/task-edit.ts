import {isDeepStrictEqual} from 'node:util'
import * as z from 'zod'
import {didYouMean} from './nearest'
import {type Plan, type Task, tasksOf} from './plan'
import {planFaults} from './plan-faults'
import {Problem} from './problem'
import {cli, shellWord} from './text'

const list = z.array(z.string().trim()).transform((items) => items.filter(Boolean))

/** What a user may edit. An empty value clears its field. */
export const taskFieldsSchema = z.object({
  title: z.string().trim(),
  description: z.string().trim(),
  acceptanceCriteria: list,
  verify: list,
  dependsOn: list,
})
export type TaskFields = z.infer<typeof taskFieldsSchema>

export function fieldsOf(task: Task): TaskFields {
  const {title = '', description = '', acceptanceCriteria = [], verify = [], dependsOn = []} = task
  return {title, description, acceptanceCriteria, verify, dependsOn}
}

export function requireEditable({id, status}: Task): void {
  if (status !== 'completed') return
  const nextStep = `To have its work changed: \`${cli} task redo ${shellWord(id)} FEEDBACK\`.`
  throw new Problem(`${id} is completed, so an edit would change nothing that is built.`, nextStep)
}

/** The keys of `task` that the edit changes. Throws a Problem if it would break the plan. */
export function changesFor(plan: Plan, task: Task, fields: Partial<TaskFields>): Partial<Task> {
  requireEditable(task)
  const changes: Partial<Task> = Object.fromEntries(
    Object.entries(fields)
      .filter(([, value]) => value !== undefined)
      // An empty `dependsOn` has a meaning: the task needs no other.
      .map(([key, value]) => [key, value.length > 0 || key === 'dependsOn' ? value : undefined] as const)
      .filter(([key, value]) => !isDeepStrictEqual(task[key], value)),
  )
  const edited = {...task, ...changes}
  const specs = plan.specs.map((spec) => ({...spec, tasks: spec.tasks.map((each) => (each === task ? edited : each))}))
  const faults = planFaults({...plan, specs}).map(({message}) => `${message}.`)
  if (!edited.title?.trim() && !edited.description?.trim()) faults.push('a task needs a description or a title.')
  if (faults.length === 0) return changes
  const ids = [...plan.specs, ...tasksOf(plan)].map(({id}) => id).filter((id) => id !== task.id)
  const unknown = edited.dependsOn?.find((id) => id !== task.id && !ids.includes(id))
  const message = `The edit would break the plan: ${faults.join(' ')} ${unknown ? didYouMean(unknown, ids) : ''}`
  throw new Problem(message.trim(), 'Nothing was changed.')
}
