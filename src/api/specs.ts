import {isSettled, nameOf, type Spec, statusOfSpec} from '../model/plan'
import {specsInOrder} from '../model/schedule'
import {type Project, trustedFiles} from '../project/locate'
import {PlanStore} from '../project/plan-store'
import {listSpecFiles, type SpecFile, specPath} from '../project/specs'
import {pathFrom} from '../system/platform/paths'
import type {ListedSpec} from '../ui/spec-lines'

/** The plan's specs in the order of work, then the files that it does not know. */
export function listSpecs(project: Project): ListedSpec[] {
  const {plan} = new PlanStore(trustedFiles(project))
  const files = new Map(listSpecFiles(project, plan).map((file) => [file.id, file]))
  const unknown = [...files.values()].filter((file) => !plan.specs.some(({id}) => id === file.id))
  const specs = [...specsInOrder(plan), ...unknown.map(({id}): Spec => ({id, status: 'pending', tasks: []}))]
  return specs.map((spec) => {
    const source = files.get(spec.id)
    const path = source?.path ?? specPath(project, spec)
    return {
      id: spec.id,
      name: nameOf({...spec, name: spec.name ?? source?.name}),
      file: path ? pathFrom(project.dir, path) : null,
      state: stateOf(spec, source),
      tasks: spec.tasks.length,
      done: spec.tasks.filter(isSettled).length,
      dependsOn: spec.dependsOn ?? [],
    }
  })
}

function stateOf(spec: Spec, source: SpecFile | undefined): ListedSpec['state'] {
  if (source?.state === 'changed') return 'changed'
  if (isSettled({status: statusOfSpec(spec)})) return 'done'
  return spec.tasks.length > 0 ? 'in progress' : 'unplanned'
}
