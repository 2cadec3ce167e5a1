import {type BuildFlags, buildCommand, withoutFlags} from '../../model/build-flags'
import {type Plan, type Spec, tasksOf} from '../../model/plan'
import {freshId} from '../../model/plan-draft'
import {cli, someOf} from '../../model/text'
import type {Project} from '../../project/locate'
import {listSpecFiles} from '../../project/specs'
import type {BuildScope} from './scope'

/** With `specAsTask`, the specs that a build adds to the plan: each unplanned one, as a single task. */
export function specsAsTasks(project: Project, plan: Plan, scope: BuildScope): Spec[] {
  if (!scope.specAsTask) return []
  const taken = new Set(tasksOf(plan).map(({id}) => id))
  const wanted = listSpecFiles(project, plan).filter(
    ({id, state}) => state === 'unplanned' && (scope.spec ?? id) === id,
  )
  return wanted.map(({id, file, name, hash}) => {
    const taskId = freshId(id, (candidate) => taken.has(candidate))
    const description = 'Implement the whole of the spec, meeting each of its acceptance criteria.'
    const tasks = [{id: taskId, title: name, description, status: 'pending' as const}]
    return {
      ...plan.specs.find((spec) => spec.id === id),
      id,
      file,
      name,
      status: 'pending',
      sourceHash: hash,
      plannedIds: [taskId],
      tasks,
    }
  })
}

export function withSpecs(plan: Plan, specs: readonly Spec[]): Plan {
  return {...plan, specs: [...plan.specs.filter(({id}) => !specs.some((spec) => spec.id === id)), ...specs]}
}

/** Names the specs that the plan does not cover as they now stand, if there are any. */
export function duePlanning(project: Project, plan: Plan, flags: BuildFlags = []): string | undefined {
  const due = listSpecFiles(project, plan).filter(({state}) => state === 'unplanned' || state === 'changed')
  if (due.length === 0) return undefined
  return `The plan does not cover ${someOf(due.map(({id, state}) => `${id} (${state})`))}. \`${cli} plan\` or \`${buildCommand(withoutFlags(flags, 'spec', 'spec-as-task'), '--plan')}\` mends that.`
}
