import {isSetAside, isSettled, type PlacedTask, type Plan, type Spec, tasksOf} from './plan'
import {planFaults} from './plan-faults'
import {Problem} from './problem'
import {workOrder} from './schedule'
import {cli, shellWord, someOf} from './text'

export type Side = 'before' | 'after'

/** Where a task goes. `index` counts the spec's other tasks. */
export interface Move {
  specId: string
  index: number
  first?: true
}

/**
 * The move that has `moved` built on that side of `anchor`, or nothing if it is there already. The scheduler itself
 * is asked, so a move that it would not follow is refused.
 */
export function findMove(plan: Plan, moved: PlacedTask, side: Side, anchor: PlacedTask): Move | undefined {
  const [id, anchorId] = [moved.task.id, anchor.task.id]
  if (id === anchorId) throw new Problem(`${id} cannot go ${side} itself.`, 'Name another task.')
  for (const placed of [moved, anchor]) requireOpen(placed)
  const isOnSide = (order: string[]): boolean => order.indexOf(id) < order.indexOf(anchorId) === (side === 'before')
  const present = orderOf(plan)
  const joins = moved.spec === anchor.spec || isLoose(plan, moved.spec)
  const move = joins ? besideAnchor(moved, side, anchor) : withinOwnSpec(moved, side)
  const after = withMove(plan, moved, move)
  const order = planFaults(after).length > 0 ? undefined : orderOf(after)
  // `first` would also take it past every task above the anchor, which was not asked for.
  const isNear = joins || (order && Math.abs(order.indexOf(id) - order.indexOf(anchorId)) === 1)
  if (order && isOnSide(order) && isNear) return order.join('\n') === present.join('\n') ? undefined : move
  if (isOnSide(present)) return undefined
  throw side === 'before' ? whyNot(plan, present, moved, anchor) : whyNot(plan, present, anchor, moved)
}

function requireOpen({spec, task}: PlacedTask): void {
  if (!isSettled(task) && spec.status !== 'skipped') return
  throw new Problem(
    `${task.id} is ${isSettled(task) ? task.status : 'in a skipped spec'}, so it has no place in the order of building.`,
    `\`${cli} build --dry-run\` shows that order.`,
  )
}

/** Whether a task loses nothing by leaving the spec, as with those of `task add`. */
function isLoose(plan: Plan, spec: Spec): boolean {
  const isNeeded = [...plan.specs, ...tasksOf(plan)].some(({dependsOn}) => dependsOn?.includes(spec.id))
  const lists = [spec.dependsOn, spec.userDecisions, spec.acceptanceCriteria]
  return !(isNeeded || spec.file || spec.context || spec.imported || lists.some((list) => list?.length))
}

function besideAnchor({task}: PlacedTask, side: Side, anchor: PlacedTask): Move {
  const at = anchor.spec.tasks.filter((other) => other !== task).indexOf(anchor.task)
  const first = anchor.task.first || undefined
  // Of the tasks that go first, the lowest in the file is built first.
  const isBelow = (side === 'after') !== Boolean(first)
  return {specId: anchor.spec.id, index: at + Number(isBelow), first}
}

/** All that a task can do about another spec's is to go first, or to stop going first. */
function withinOwnSpec({spec, task}: PlacedTask, side: Side): Move {
  return {specId: spec.id, index: spec.tasks.indexOf(task), first: side === 'before' || undefined}
}

function withMove(plan: Plan, {task}: PlacedTask, {specId, index, first}: Move): Plan {
  const specs = plan.specs.map((spec): Spec => {
    const others = spec.tasks.filter((other) => other !== task)
    return {...spec, tasks: spec.id === specId ? others.toSpliced(index, 0, {...task, first}) : others}
  })
  return {...plan, specs}
}

/** A task that is set aside counts too, since it takes its place again when it is retried. */
function orderOf(plan: Plan): string[] {
  const retried = structuredClone(plan)
  for (const task of tasksOf(retried).filter(isSetAside)) task.status = 'pending'
  return workOrder(retried, {}).map(({task}) => task.id)
}

function whyNot(plan: Plan, order: readonly string[], early: PlacedTask, late: PlacedTask): Problem {
  const [id, lateId] = [early.task.id, late.task.id]
  const start = `${id} cannot be built before ${lateId}`
  const toCome = new Set(order.slice(order.indexOf(lateId)))
  const isInTheWay = (need: string): boolean =>
    toCome.has(need) || plan.specs.some((spec) => spec.id === need && spec.tasks.some((task) => toCome.has(task.id)))
  const own = early.task.dependsOn?.filter(isInTheWay) ?? []
  const inherited = early.spec.dependsOn?.filter(isInTheWay) ?? []
  if (own.length > 0) {
    const nextStep = `Move that first, or change what it depends on with \`${cli} task edit ${shellWord(id)}\`.`
    return new Problem(`${start}: it depends on ${someOf(own)}.`, nextStep)
  }
  if (inherited.length > 0) {
    const message = `${start}: its spec, ${early.spec.id}, depends on ${someOf(inherited)}.`
    return new Problem(message, 'Between runs, you can change that spec\'s "dependsOn" in the plan.')
  }
  const reason =
    early.spec === late.spec
      ? `what ${lateId} or its neighbours depend on decides their order`
      : `they belong to the specs ${early.spec.id} and ${late.spec.id}, which are built one after the other`
  return new Problem(
    `${start}: ${reason}.`,
    `\`${cli} build --task ${shellWord(id)}\` builds it alone. A spec's "priority" in the plan orders whole specs.`,
  )
}
