import {flagValue, withFlags, withoutFlags} from '../model/build-flags'
import {isSettled, type Plan} from '../model/plan'
import {unlessFails} from '../model/problem'
import {gitOutput} from '../system/repository'
import {landedPlan} from './landed-plan'
import {lastBuild, tipOf} from './last-build'
import type {Project} from './locate'
import {branchUnderWay, unmergedBranches, workPrefix} from './work-branches'

/** The last build's flags, corrected for what has happened since. `branch` is where a `--worktree` run's work is. */
export function nextBuildFlags(project: Project, plan: Plan, branch: string | undefined): string[] {
  const last = lastBuild(project)
  const spec = flagValue(last.flags, 'spec')
  const hasWork = plan.specs.some(({id, tasks}) => id === spec && !tasks.every(isSettled))
  const flags = hasWork ? last.flags : withoutFlags(last.flags, 'spec')
  const wasElsewhere = flagValue(flags, 'worktree') !== undefined
  if (branch) {
    const isDefault = branch === workPrefix + gitOutput(project.dir, ['branch', '--show-current']).trim()
    // --worktree refuses --no-commit, which a later build in the checkout may have had.
    const others = wasElsewhere ? flags : withFlags(withoutFlags(flags, 'branch', 'no-commit'), '--worktree')
    return isDefault ? withoutFlags(others, 'branch') : withFlags(others, `--branch=${branch}`)
  }
  if (!wasElsewhere || !last.branch || !project.repository) return flags
  if (tipOf(project, last.branch) === last.base) return flags
  // It has been merged, and would go on from its own plan without what has been decided here since.
  const wasSquashed = unmergedBranches(project).includes(last.branch)
  return withoutFlags(flags, 'branch', ...(wasSquashed ? ['worktree'] : []))
}

/** For a message outside a run. */
export function flagsToSuggest(project: Project): string[] {
  // The message may be about a plan that cannot be read.
  const flags = unlessFails(() => nextBuildFlags(project, landedPlan(project), branchUnderWay(project)))
  return flags ?? lastBuild(project).flags
}
