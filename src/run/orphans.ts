import type {Project} from '../project/locate'
import {crashedChildren, type Unfinished} from '../project/recovery-record'
import {isWithin} from '../system/platform/paths'
import {endFamily} from '../system/process-tree'

/** The trees in which the crashed runs worked. */
export function rootsOf(project: Project, {worktrees = []}: Unfinished): string[] {
  return [project.repository?.root ?? project.dir, ...worktrees.map(({root}) => root)]
}

/** Ends what crashed runs left running, and returns how many processes that was. The caller holds the lock. */
export function endOrphans(project: Project, crashed: Unfinished): Promise<number> {
  const roots = rootsOf(project, crashed)
  return endFamily({
    marks: crashed.runs.map(({id}) => `RALPH_RUN_ID=${id}`),
    leaders: crashedChildren(project),
    vouchFor(entry) {
      const cwd = entry.cwd()
      return cwd !== undefined && roots.some((root) => isWithin(root, cwd))
    },
  })
}
