import type {Plan} from '../model/plan'
import {unlessFails} from '../model/problem'
import {branchPlan} from './branch-plan'
import {checkoutsPlan} from './landed-plan'
import {type Project, trustedFiles} from './locate'
import {parsePlanShape} from './plan-store'
import {completedOn, ourFileAt, tasksAhead, unmergedBranches, type WorkBranch} from './work-branches'

/** What `landedPlan` and `unmergedWork` say, but for how to merge. Git is asked once, and once more for each branch. */
export function workAtAGlance(project: Project): {plan: Plan; unmerged: Omit<WorkBranch, 'merge'>[]} {
  const here = checkoutsPlan(project)
  const unmerged = unmergedBranches(project).flatMap((branch) => {
    const ref = `refs/heads/${branch}`
    const text = ourFileAt(project, ref, 'plan')
    const tasks =
      text === undefined
        ? completedOn(project.dir, ref, here)
        : (unlessFails(() => tasksAhead(parsePlanShape({name: ref, text}), here)) ?? [])
    return tasks.length > 0 ? {branch, tasks, text} : []
  })
  const latest = trustedFiles(project) === project ? unmerged.at(-1) : undefined
  const there = latest?.text ? unlessFails(() => branchPlan(project, latest.branch, here, latest.text)) : undefined
  return {plan: there ?? here, unmerged}
}
