import {isDeepStrictEqual} from 'node:util'
import * as z from 'zod'
import {isSettled, type Spec, type Task, titleOf} from './plan'

const named = z.object({taskId: z.string(), title: z.string()})

export const planChangesSchema = z.object({
  added: z.array(named),
  removed: z.array(named),
  changed: z.array(named.extend({fields: z.array(z.string())})),
  /** The open tasks in their new order, if those that stayed changed places. Otherwise empty. */
  reordered: z.array(z.string()),
  /** The keys of the spec itself that changed. */
  specFields: z.array(z.string()),
})
export type PlanChanges = z.infer<typeof planChangesSchema>

const specKeys = ['name', 'priority', 'context', 'acceptanceCriteria', 'dependsOn']

export function changesBetween(before: Spec, after: Spec): PlanChanges {
  const earlier = new Map(before.tasks.map((task) => [task.id, task]))
  const later = new Set(after.tasks.map(({id}) => id))
  const name = (task: Task): z.infer<typeof named> => ({taskId: task.id, title: titleOf(task)})
  const open = ({tasks}: Spec): string[] => tasks.filter((task) => !isSettled(task)).map(({id}) => id)
  const stayed = (spec: Spec): string[] => open(spec).filter((id) => earlier.has(id) && later.has(id))
  return {
    added: after.tasks.filter(({id}) => !earlier.has(id)).map(name),
    removed: before.tasks.filter(({id}) => !later.has(id)).map(name),
    changed: after.tasks.flatMap((task) => {
      const was = earlier.get(task.id) ?? task
      const fields = Object.keys({...was, ...task}).filter((key) => !isDeepStrictEqual(was[key], task[key]))
      return fields.length > 0 ? {...name(task), fields} : []
    }),
    reordered: isDeepStrictEqual(stayed(before), stayed(after)) ? [] : open(after),
    specFields: specKeys.filter((key) => !isDeepStrictEqual(before[key], after[key])),
  }
}
