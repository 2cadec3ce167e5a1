import {isDeepStrictEqual} from 'node:util'
import {isSettled, type Plan, type Spec, statusOfSpec, type Task} from './plan'

/** Merges two plans that have grown apart, entry by entry. Where both changed one value, ours stands. */
export function mergePlans(base: Plan | undefined, ours: Plan, theirs: Plan): Plan {
  const archived = mergeLists(base?.archived, ours.archived, theirs.archived, mergeKeys)
  const specs = mergeLists(base?.specs, ours.specs, theirs.specs, mergeSpecs).filter(
    (spec) => !archived.some(({id}) => id === spec.id),
  )
  return {...mergeKeys(base, ours, theirs), specs, ...(archived.length > 0 && {archived})}
}

function mergeSpecs(base: Spec | undefined, ours: Spec, theirs: Spec): Spec {
  const spec = {...mergeKeys(base, ours, theirs), tasks: mergeLists(base?.tasks, ours.tasks, theirs.tasks, mergeTasks)}
  if (ours.plannedIds && theirs.plannedIds) spec.plannedIds = [...new Set([...ours.plannedIds, ...theirs.plannedIds])]
  return {...spec, status: statusOfSpec(spec)}
}

/** A task that the other side has finished is not to be built again, whatever became of it here. */
function mergeTasks(base: Task | undefined, ours: Task, theirs: Task): Task {
  const isTheirsToSay = isSettled(theirs) && !isSettled(ours) && theirs.status !== base?.status
  return isTheirsToSay ? theirs : mergeKeys(base, ours, theirs)
}

function mergeKeys<Entry extends Record<string, unknown>>(base: Entry | undefined, ours: Entry, theirs: Entry): Entry {
  const untouched = Object.keys({...ours, ...theirs}).filter((key) => isDeepStrictEqual(ours[key], base?.[key]))
  return {...ours, ...Object.fromEntries(untouched.map((key) => [key, theirs[key]]))}
}

/** An entry that one side has removed goes, unless the other has changed it. */
function mergeLists<Entry extends {id: string}>(
  base: readonly Entry[] = [],
  ours: readonly Entry[] = [],
  theirs: readonly Entry[] = [],
  merge: (base: Entry | undefined, ours: Entry, theirs: Entry) => Entry,
): Entry[] {
  const byId = (list: readonly Entry[]): Map<string, Entry> => new Map(list.map((entry) => [entry.id, entry]))
  const [before, here, there] = [byId(base), byId(ours), byId(theirs)]
  const keepsOrder = isDeepStrictEqual([...here.keys()], [...before.keys()])
  const ids = new Set((keepsOrder ? [...theirs, ...ours] : [...ours, ...theirs]).map(({id}) => id))
  return [...ids].flatMap((id) => {
    const [old, our, their] = [before.get(id), here.get(id), there.get(id)]
    if (our && their) return isDeepStrictEqual(their, old) ? our : merge(old, our, their)
    return isDeepStrictEqual(our ?? their, old) ? [] : (our ?? their ?? [])
  })
}
