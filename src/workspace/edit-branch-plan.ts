import {mkdirSync, mkdtempSync, rmSync} from 'node:fs'
import {basename, join} from 'node:path'
import {listDecisions} from '../model/decisions'
import {messageOf, Problem} from '../model/problem'
import {addNewTasks, noteDroppedDecisions} from '../project/branch-plan'
import {loadConfig} from '../project/config'
import {tipOf} from '../project/last-build'
import {type Project, pathOf, scratchFolder} from '../project/locate'
import {PlanStore, type Save} from '../project/plan-store'
import {ourFileAt} from '../project/work-branches'
import {writeWhole} from '../system/files'
import {pathFrom} from '../system/platform/paths'
import {gitOutput} from '../system/repository'
import {bookkeepingMessage} from '../templates/commit-message'

/**
 * Lets `edit` work on a copy of the branch's plan and progress, and commits what it saves on that branch. No working
 * tree is involved, so no hook runs. The caller holds the lock.
 */
export function editBranchPlan<Result>(
  project: Project,
  branch: string,
  edit: (copy: Project, save: Save) => Result,
): Result {
  refuseCheckedOut(project, branch)
  const tip = tipOf(project, branch)
  mkdirSync(scratchFolder(project), {recursive: true})
  const copy = {...project, home: mkdtempSync(join(scratchFolder(project), 'plan-'))}
  try {
    for (const name of ['plan', 'progress'] as const) {
      const text = ourFileAt(project, tip, name)
      if (text !== undefined) writeWhole(pathOf(copy, name), text)
    }
    addNewTasks(project, new PlanStore(copy), branch)
    const before = decisionIds(copy)
    const saved = new Map<string, string>()
    const result = edit(copy, (file, text) => {
      writeWhole(file, text)
      saved.set(join(project.home, basename(file)), text)
    })
    if (saved.size > 0) commitFiles(project, {branch, tip, index: join(copy.home, 'index')}, saved)
    const after = decisionIds(copy)
    noteDroppedDecisions(
      project,
      branch,
      before.filter((id) => !after.includes(id)),
    )
    return result
  } finally {
    rmSync(copy.home, {recursive: true, force: true})
  }
}

/** A commit behind its back would show there as changes that undo it. */
function refuseCheckedOut({dir}: Project, branch: string): void {
  const folder = gitOutput(dir, ['for-each-ref', '--format=%(worktreepath)', `refs/heads/${branch}`]).trim()
  if (!folder) return
  throw new Problem(
    `The plan is on the branch ${branch}, which is checked out in ${folder}.`,
    'Run the command in that folder. If a run crashed there, the next build recovers it.',
  )
}

function decisionIds(project: Project): string[] {
  return new PlanStore(project).plan.specs.flatMap((spec) => listDecisions(spec).map(({id}) => id))
}

function commitFiles(
  project: Project,
  {branch, tip, index}: {branch: string; tip: string; index: string},
  files: ReadonlyMap<string, string>,
): void {
  const root = project.repository?.root ?? project.dir
  const git = (args: string[], input?: string): string => {
    try {
      return gitOutput(root, ['-c', 'core.hooksPath=/dev/null', ...args], input, {GIT_INDEX_FILE: index}).trim()
    } catch (error) {
      const message = `The plan on ${branch} could not be changed: ${messageOf(error).trim()}`
      throw new Problem(message, 'Mend that, then run the command again.')
    }
  }
  git(['read-tree', tip])
  for (const [file, text] of files) {
    const path = pathFrom(root, file)
    const blob = git(['hash-object', '-w', '--stdin', `--path=${path}`], text)
    git(['update-index', '--add', '--cacheinfo', '100644', blob, path])
  }
  const signs = git(['config', '--type=bool', '--default=false', 'commit.gpgsign']) === 'true'
  const message = bookkeepingMessage(loadConfig(project).config.commit.message, 'update the plan')
  const commit = git(['commit-tree', ...(signs ? ['-S'] : []), '-p', tip, '-m', message, git(['write-tree'])])
  git(['update-ref', '-m', 'update the plan', `refs/heads/${branch}`, commit, tip])
}
