import * as z from 'zod'
import {chainLengths, filesOf} from './parallel-schedule'
import {isSetAside, isSettled, type PlacedTask, type Plan, type Spec, type Task} from './plan'
import {type Selection, selectedTasks, unmetDependencies} from './schedule'

export const parallelismSchema = z.object({
  /** The most tasks that would run at once. */
  workers: z.number(),
  /** The ids of the longest row of tasks in which each waits for the one before. */
  longestChain: z.array(z.string()),
})
export type Parallelism = z.infer<typeof parallelismSchema>

interface Step extends PlacedTask {
  files: string[]
  /** What it still depends on. `undefined` stands for an id that the plan lacks. */
  needs: Set<Task | Spec | undefined>
  /** The lowest starts first. */
  rank: number
  /** The task that last held it up. */
  after?: Step
}

/**
 * What `nextParallelTask` would make of the plan with workers to spare, if all tasks took equally long and landed.
 * Asking it once for each task would take minutes on a large plan, so a property test holds the two together.
 */
export function parallelismOf(plan: Plan, selection: Selection): Parallelism {
  let left = stepsOf(plan, selection)
  const followers = new Map<Task | Spec | undefined, Step[]>()
  for (const step of left)
    for (const need of step.needs) if (!followers.get(need)?.push(step)) followers.set(need, [step])
  const unsettled = new Map(plan.specs.map((spec) => [spec, spec.tasks.filter((task) => !isSettled(task)).length]))

  let workers = 0
  let last: Step | undefined
  for (let round = nextRound(left); round.size > 0; round = nextRound(left)) {
    workers = Math.max(workers, round.size)
    ;[last] = round
    for (const step of round) {
      const tasksLeft = (unsettled.get(step.spec) ?? 0) - 1
      unsettled.set(step.spec, tasksLeft)
      for (const need of tasksLeft === 0 ? [step.task, step.spec] : [step.task]) {
        for (const follower of followers.get(need) ?? []) {
          follower.needs.delete(need)
          follower.after = step
        }
      }
    }
    left = left.filter((step) => !round.has(step))
  }
  const chain: string[] = []
  for (let step = last; step; step = step.after) chain.push(step.task.id)
  return {workers, longestChain: chain.reverse()}
}

/** The tasks that start together. Each of the others that could have started notes what holds it up. */
function nextRound(left: readonly Step[]): Set<Step> {
  const ready: Step[] = []
  let previous: Step | undefined
  for (const step of left) {
    if (step.needs.size > 0) continue
    const {spec, task} = step
    if (task.dependsOn !== undefined || task.first || previous?.spec !== spec) {
      ready.push(step)
      previous = step
    } else step.after = previous
  }
  const round = new Set<Step>()
  const users = new Map<string, Step>()
  for (const step of ready.sort((a, b) => a.rank - b.rank)) {
    const inUse = step.files.find((file) => users.has(file))
    if (inUse !== undefined) step.after = users.get(inUse)
    else {
      round.add(step)
      for (const file of step.files) users.set(file, step)
    }
  }
  return round
}

function stepsOf(plan: Plan, selection: Selection): Step[] {
  const specs = new Map(plan.specs.map((spec) => [spec.id, spec]))
  const tasks = new Map(plan.specs.flatMap((spec) => spec.tasks.map((task) => [task.id, task])))
  const unmet = unmetDependencies(plan)
  const open = selectedTasks(plan, selection).filter(({task}) => !isSettled(task))
  const chain = chainLengths(open)
  return open
    .filter(({task}) => !isSetAside(task))
    .map(({spec, task}, index) => ({
      spec,
      task,
      files: filesOf(task),
      needs: new Set([
        ...unmet({spec, task: {...task, dependsOn: []}}).map((id) => specs.get(id) ?? tasks.get(id)),
        ...unmet({spec: {...spec, dependsOn: []}, task}).map((id) => tasks.get(id) ?? specs.get(id)),
      ]),
      rank: task.first ? -open.length - index : -(chain.get(task.id) ?? 0),
    }))
}
