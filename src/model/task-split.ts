import {findTask, type PlacedTask, type Plan, type Spec, type Task, titleOf, usedTaskIds} from './plan'
import {freshId} from './plan-draft'
import {planFaults} from './plan-faults'
import {cut} from './text'

export const mostParts = 8

/** Smaller tasks in a failed one's place, and the new `dependsOn` of all that waited for it. */
export interface Split {
  parts: Task[]
  rewired: Record<'specs' | 'tasks', Map<string, string[]>>
}

/** What the planner made of a failed task. A `fault` is in words for the next planner. */
export type SplitAnswer = ({kind: 'split'} & Split) | {kind: 'reason'; reason: string} | {kind: 'fault'; fault: string}

interface Drafts {
  /** The plan as the planner got it. */
  given: Plan
  written: Plan
  /** The plan as it is now, since other tasks and the user may have changed it meanwhile. */
  current: Plan
}

export function awaitsReplan({status, replanned, splitFrom, syncOf}: Task): boolean {
  return status === 'failed' && !replanned && !syncOf && splitFrom === undefined
}

/** Takes from a planner's draft only what it may change about the `failed` task. */
export function readSplit(drafts: Drafts, failed: PlacedTask, parkedBranch?: string): SplitAnswer {
  const {task} = failed
  const drafted = draftedParts(drafts, failed)
  if (drafted.length === 0) {
    const reason = findTask(drafts.written, task.id)?.task.blockedReason?.trim()
    return reason && reason !== task.blockedReason?.trim()
      ? {kind: 'reason', reason}
      : fault(`The spec "${failed.spec.id}" has no new task, and "${task.id}" has no new "blockedReason".`)
  }
  if (drafted.length > mostParts) return fault(`There are ${drafted.length} new tasks, and ${mostParts} are the most.`)
  const twice = drafted.find(({id}, index) => drafted.findIndex((other) => other.id === id) !== index)
  if (twice) return fault(`The id "${twice.id}" is used twice.`)

  const ids = finalIds(drafts.current, failed.spec, drafted)
  // A dependency on the failed task is dropped, unless a part has taken its id.
  const resolve = (id: string): string | [] => ids.get(id) ?? (id === task.id ? [] : id)
  const parts = drafted.map((part) =>
    asPart({...part, id: ids.get(part.id) ?? part.id, dependsOn: part.dependsOn?.flatMap(resolve)}, task, parkedBranch),
  )
  const split = {parts, rewired: rewire(drafts, task.id, ids)}
  const faults = planFaults(withSplit(drafts.current, task.id, split))
  return faults.length > 0 ? fault(faults.map(({message}) => message).join('\n')) : {kind: 'split', ...split}
}

function fault(text: string): SplitAnswer {
  return {kind: 'fault', fault: text}
}

/** The failed task counts as one if the planner has opened it again, in new words or beside new tasks. */
function draftedParts({given, written}: Drafts, {spec, task}: PlacedTask): Task[] {
  const known = new Set(given.specs.flatMap(({tasks}) => tasks.map(({id}) => id)))
  const tasks = written.specs.findLast(({id}) => id === spec.id)?.tasks ?? []
  const isReopened = ({id, status}: Task): boolean => id === task.id && ['pending', 'in_progress'].includes(status)
  const parts = tasks.filter((part) => !known.has(part.id) || isReopened(part))
  const isAsBefore = ({id, title, description}: Task): boolean =>
    id === task.id && title === task.title && description === task.description
  return parts.every(isAsBefore) ? [] : parts
}

/** By the planner's id. One that has meant something else is not taken: branches and commits go by id. */
function finalIds(plan: Plan, spec: Spec, drafted: readonly Task[]): Map<string, string> {
  const used = new Set([...usedTaskIds(plan), ...plan.specs.map(({id}) => id)])
  const taken = new Set([...used, ...drafted.map(({id}) => id)])
  const ids = new Map<string, string>()
  for (const {id} of drafted) {
    const final = used.has(id) ? freshId(spec.id, (candidate) => taken.has(candidate)) : id
    taken.add(final)
    ids.set(id, final)
  }
  return ids
}

/** The planner describes the work. What the user chose for the whole holds for each part. */
function asPart(drafted: Task, whole: Task, parkedBranch?: string): Task {
  const {id, type, acceptanceCriteria, verify, files, dependsOn} = drafted
  const {agent, model} = whole
  const pointer =
    parkedBranch &&
    `Its unfinished work is on the branch ${parkedBranch}. Read it with \`git show --first-parent ${parkedBranch}\` and reuse what helps.`
  const origin = [`This is one part of the task ${whole.id} (${titleOf(whole)}), which failed as a whole.`, pointer]
  const description = [cut(drafted.description ?? '', 8000).trim(), origin.filter(Boolean).join(' ')]
  return {
    id,
    title: drafted.title?.trim() || titleOf(drafted),
    type,
    description: description.filter(Boolean).join('\n\n'),
    acceptanceCriteria,
    verify,
    files,
    dependsOn,
    status: 'pending',
    agent,
    model,
    addedBy: 'replan',
    splitFrom: whole.id,
  }
}

/** A dependant waits for the parts that the planner named for it, or else for all of them. */
function rewire({written, current}: Drafts, failedId: string, ids: ReadonlyMap<string, string>): Split['rewired'] {
  const among = (entries: readonly (Spec | Task)[], drafts: readonly (Spec | Task)[]): Map<string, string[]> => {
    const dependants = entries.filter(({dependsOn, status}) => dependsOn?.includes(failedId) && status !== 'completed')
    return new Map(
      dependants.map(({id, dependsOn = []}) => {
        const wanted = drafts.find((draft) => draft.id === id)?.dependsOn ?? []
        const named = wanted.includes(failedId) ? [] : wanted.flatMap((part) => ids.get(part) ?? [])
        const parts = named.length > 0 ? named : [...ids.values()]
        return [id, [...new Set(dependsOn.flatMap((need) => (need === failedId ? parts : need)))]]
      }),
    )
  }
  const tasksIn = (plan: Plan): Task[] => plan.specs.flatMap(({tasks}) => tasks)
  // Where a spec has the same id, that is what other specs mean by it.
  const specs = current.specs.some(({id}) => id === failedId) ? [] : current.specs
  return {specs: among(specs, written.specs), tasks: among(tasksIn(current), tasksIn(written))}
}

function withSplit(plan: Plan, failedId: string, {parts, rewired}: Split): Plan {
  const specs = plan.specs.map((spec) => ({
    ...spec,
    dependsOn: rewired.specs.get(spec.id) ?? spec.dependsOn,
    tasks: spec.tasks.flatMap((task) =>
      task.id === failedId ? [task, ...parts] : {...task, dependsOn: rewired.tasks.get(task.id) ?? task.dependsOn},
    ),
  }))
  return {...plan, specs}
}
