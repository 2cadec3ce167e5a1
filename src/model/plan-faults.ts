import type {Plan} from './plan'

export interface Fault {
  path: readonly PropertyKey[]
  message: string
}

interface Vertex {
  id: string
  path: PropertyKey[]
  waitsFor: Vertex[]
}

/** What is wrong with a plan that has the right shape: duplicate ids, unknown ids and cycles. */
export function planFaults(plan: Plan): Fault[] {
  const faults: Fault[] = []
  const specs = new Map<string, Vertex>()
  const tasks = new Map<string, Vertex>()
  const declare = (kind: Map<string, Vertex>, id: string, path: PropertyKey[]): Vertex => {
    const vertex = {id, path, waitsFor: []}
    if (kind.has(id)) faults.push({path: [...path, 'id'], message: `the id "${id}" is used twice`})
    else kind.set(id, vertex)
    return vertex
  }
  const declared = plan.specs.map((spec, s) => ({
    spec,
    vertex: declare(specs, spec.id, ['specs', s]),
    members: spec.tasks.map((task, t) => ({task, vertex: declare(tasks, task.id, ['specs', s, 'tasks', t])})),
  }))

  for (const {id, taskIds} of plan.archived ?? []) {
    const settled: Vertex = {id, path: ['archived'], waitsFor: []}
    if (!specs.has(id)) specs.set(id, settled)
    for (const taskId of taskIds) if (!tasks.has(taskId)) tasks.set(taskId, settled)
  }

  const resolve = (owner: Vertex, ids: string[] = [], ...kinds: Map<string, Vertex>[]): Vertex[] =>
    ids.flatMap((id) => {
      const found = kinds.find((kind) => kind.has(id))?.get(id)
      const message = `"${owner.id}" depends on "${id}", which is not in the plan`
      if (!found) faults.push({path: [...owner.path, 'dependsOn'], message})
      return found ?? []
    })
  for (const {spec, vertex, members} of declared) {
    const before = resolve(vertex, spec.dependsOn, specs, tasks)
    vertex.waitsFor = [...before, ...members.map((member) => member.vertex)]
    for (const member of members) {
      member.vertex.waitsFor = [...before, ...resolve(member.vertex, member.task.dependsOn, tasks, specs)]
    }
  }

  const cycle = findCycle([...specs.values(), ...tasks.values()])
  if (cycle[0]) {
    faults.push({path: cycle[0].path, message: `dependency cycle: ${cycle.map(({id}) => id).join(' -> ')}`})
  }
  return faults
}

// Not recursive, because a chain of thousands of tasks is a valid plan.
function findCycle(vertices: Vertex[]): Vertex[] {
  const seen = new Map<Vertex, 'open' | 'cleared'>()
  const root: Vertex = {id: '', path: [], waitsFor: vertices}
  const ancestors = [{vertex: root, rest: root.waitsFor.values()}]
  for (let top = ancestors.at(-1); top; top = ancestors.at(-1)) {
    const next = top.rest.next().value
    if (!next) {
      seen.set(top.vertex, 'cleared')
      ancestors.pop()
    } else if (seen.get(next) === 'open') {
      const walked = ancestors.map(({vertex}) => vertex)
      return [...walked.slice(walked.indexOf(next)), next]
    } else if (!seen.has(next)) {
      seen.set(next, 'open')
      ancestors.push({vertex: next, rest: next.waitsFor.values()})
    }
  }
  return []
}
