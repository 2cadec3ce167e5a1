import {cpSync, existsSync} from 'node:fs'
import {join, relative} from 'node:path'
import {warning} from '../../model/events'
import {Problem} from '../../model/problem'
import {addNewTasks, forgetDroppedDecisions} from '../../project/branch-plan'
import {digest, fileNames, homeName, lacksSetUp, type Project, shown} from '../../project/locate'
import {PlanStore} from '../../project/plan-store'
import {specsFolder} from '../../project/specs'
import {isLocal} from '../../project/work-branches'
import {copyWhole, filesBelow, readText, writeWhole} from '../../system/files'
import {pathFrom} from '../../system/platform/paths'
import type {Checkout} from '../checkout'
import type {OtherBranch} from '../choose-branch'

const records: readonly string[] = [fileNames.plan, fileNames.progress, fileNames.learnings]
const stays: readonly string[] = [fileNames.logs, fileNames.localConfig, fileNames.steering]

/**
 * Specs and plan come along into a run's worktree, whether or not they are committed. A branch under way keeps its
 * own record of progress, unless git ignores that.
 */
export async function bringAlong(
  main: Checkout,
  worktree: Checkout,
  {name: branch, continues}: Omit<OtherBranch, 'existed'>,
): Promise<void> {
  const {git} = main
  const [from, to] = [main.project, worktree.project]
  if (lacksSetUp(from)) return
  const uncommitted = new Set(
    (await git.paths(['diff', '-z', '--name-only', 'HEAD', '--'])).map((path) => join(git.root, path)),
  )
  const files = [from.home, specsFolder(from)].flatMap((folder) =>
    filesBelow(folder, (name) => stays.includes(name)).map((name) => join(folder, name)),
  )
  const outdated = continues ? await newerOnBranch(main, branch) : []
  for (const file of files.filter((each) => !outdated.includes(pathFrom(git.root, each)))) {
    const twin = join(to.dir, relative(from.dir, file))
    const isRecord = continues && records.includes(pathFrom(from.home, file))
    if (!existsSync(twin) || (!isRecord && (continues || uncommitted.has(file)))) cpSync(file, twin)
  }
  // Unless the branch has changed such a file since.
  for (const path of main.initEdits) {
    const [here, there] = await Promise.all([git, worktree.git].map((each) => each.resolve(`HEAD:${path}`)))
    if (here !== there) continue
    cpSync(join(git.root, path), join(worktree.git.root, path))
    worktree.initEdits.add(path)
  }
  if (isLocal(from)) writeWhole(broughtFile(worktree), digestOfRecords(from))
  else if (continues) addNewTasks(from, new PlanStore(to), branch)
  else forgetDroppedDecisions(from, branch)
}

/** The files that only the branch has changed, as when it has merged what the user has not pulled yet. */
async function newerOnBranch({git}: Checkout, branch: string): Promise<string[]> {
  const ref = `refs/heads/${branch}`
  const fork = await git.ask(['merge-base', 'HEAD', ref])
  if (!fork) return []
  const changedHere = new Set(await git.paths(['diff', '-z', '--name-only', '--no-renames', fork, '--']))
  // One that the branch has added may be an untracked file here, which the user goes on editing.
  const changedThere = await git.paths(['diff-tree', '-r', '-z', '--name-only', '--diff-filter=MD', fork, ref])
  return changedThere.filter((path) => !changedHere.has(path))
}

/** For a worker of a project whose folder git ignores: the specs, and what tells formatters to skip that folder. */
export function copyMissing(from: Project, to: Project): void {
  for (const name of filesBelow(from.home, (each) => stays.includes(each)))
    cpSync(join(from.home, name), join(to.home, name), {force: false})
}

/** No branch carries the progress of a project that git ignores, so that goes back into the user's own folder. */
export function handBackRecords(worktree: Checkout): void {
  const {project} = worktree
  const {logs, emit} = worktree.run
  const brought = readText(broughtFile(worktree))
  const {origin} = project
  if (!origin || brought === undefined || digestOfRecords(origin) === digestOfRecords(project)) return
  if (digestOfRecords(origin) !== brought) {
    for (const name of records) logs.keepFile(`undone/${name}`, join(origin.home, name))
    const kept = shown(join(logs.folder, 'undone'))
    emit(
      warning(
        `The plan or progress in ${homeName}/ was edited during the run. New tasks are kept; the edited files are in ${kept}`,
      ),
    )
    try {
      addNewTasks(origin, new PlanStore(project))
    } catch (error) {
      if (!(error instanceof Problem)) throw error
      emit(warning(error.message))
    }
  }
  for (const name of records)
    if (existsSync(join(project.home, name))) copyWhole(join(project.home, name), join(origin.home, name))
}

function digestOfRecords({home}: Project): string {
  return digest(JSON.stringify(records.map((name) => readText(join(home, name)))))
}

function broughtFile({repository}: Checkout): string {
  return join(repository.gitDir, 'ralph-records')
}
