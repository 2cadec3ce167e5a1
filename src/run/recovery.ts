import {existsSync, rmSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {join} from 'node:path'
import type {RunContext} from '../attempt/run-context'
import {type Emit, info, warning} from '../model/events'
import {Problem} from '../model/problem'
import {count, redactor} from '../model/text'
import {loadConfig} from '../project/config'
import {annexOf, copiesFolder, inWorktree, type Project, scratchFolder, temporaryPrefix} from '../project/locate'
import {recoverFiles} from '../project/recover-files'
import type {RecoveryRecord, Unfinished, Worktree} from '../project/recovery-record'
import {RunLogs} from '../project/run-logs'
import {listFolder} from '../system/files'
import {gitLocks, removeStaleLocks} from '../system/git-locks'
import {removeFolder} from '../system/odd-files'
import type {Repository} from '../system/repository'
import {usersCheckout} from '../workspace/checkout'
import {recoverCheckout, recoverWorker, requireBranch} from '../workspace/recover'
import {closeWorktree} from '../workspace/worktree-workspace'
import {
  holdsSubmoduleWork,
  keepWorktree,
  openRunWorktree,
  openWorker,
  removeWorktree,
  worktreeRepository,
} from '../workspace/worktrees/worktrees'
import {endOrphans, rootsOf} from './orphans'

/**
 * Clears up after crashed runs and then opens this one. Every step can be repeated, so a crash in here loses nothing
 * either. `open` reads the config, which has to be whole first.
 */
export async function recoverThenOpen(
  project: Project,
  runId: string,
  recovery: RecoveryRecord,
  emit: Emit,
  open: () => RunContext,
): Promise<RunContext> {
  const {crashed} = recovery
  const last = crashed?.runs.at(-1)
  if (!crashed || !last) return open()
  try {
    emit(info(`Run ${last.id} did not end properly. Clearing up after it.`))
    const ended = await endOrphans(project, crashed)
    if (ended > 0) emit(warning(`Ended ${count(ended, 'process', 'processes')} that it had left running.`))
    removeDrafts(project, crashed)
    rmSync(scratchFolder(project), {recursive: true, force: true})
    const place = placeOf(project, crashed)
    const {checkpoint} = crashed
    if (project.repository && (checkpoint || recovery.worktrees.length > 0)) {
      const main = project.repository
      const repositories = [main, ...standing(recovery.worktrees).map(({root}) => worktreeRepository(main, root))]
      for (const repository of repositories)
        await removeStaleLocks(repository, gitLocks(repository, checkpoint?.branch ?? 'HEAD'))
    }
    if (place?.repository && checkpoint && !place.origin) requireBranch(place.repository, checkpoint)
    if (place) {
      const {secrets} = loadConfig({...project, home: copiesFolder(project)})
      const logs = new RunLogs(project, runId, redactor(secrets))
      recoverFiles({project: place, mode: crashed.runs[0]?.mode ?? last.mode, logs, emit})
    }

    const run = open()
    // The old copies may call a task done that never landed, which a second crash must not bring back.
    run.ourFiles.release()
    if (project.repository) await recoverGit(run, project.repository, place, crashed)
    run.ourFiles.release()
    recovery.recovered()
    return run
  } catch (error) {
    if (error instanceof Problem) recovery.withdraw()
    throw error
  }
}

/** Where the crashed run built. Undefined for a worktree that holds nothing, or is gone. */
function placeOf(project: Project, {worktrees = []}: Unfinished): Project | undefined {
  const site = worktrees.find(({role}) => role === 'site')
  if (!site || !project.repository) return project
  return standing([site]).length > 0
    ? inWorktree(project, worktreeRepository(project.repository, site.root))
    : undefined
}

function standing(worktrees: readonly Worktree[]): Worktree[] {
  return worktrees.filter(({ready, root}) => ready && existsSync(root))
}

async function recoverGit(
  run: RunContext,
  main: Repository,
  place: Project | undefined,
  {checkpoint, worktrees = []}: Unfinished,
): Promise<void> {
  // First, because half-made worktrees make other git commands fail.
  for (const worktree of worktrees) if (standing([worktree]).length === 0) await removeWorktree(run, main, worktree)
  const checkout =
    place?.origin && place.repository ? openRunWorktree(run, main, place.repository.root) : usersCheckout(run, main)
  if (place && checkpoint) await recoverCheckout(checkout, checkpoint)
  for (const worktree of standing(worktrees).toReversed()) {
    if (worktree.role === 'site') {
      await closeWorktree(run, checkout, worktree.branch)
      continue
    }
    const worker = openWorker(run, checkout, worktree.root)
    if (worktree.checkpoint && checkpoint) await recoverWorker(worker, worktree.checkpoint, checkpoint.branch)
    if (worktree.checkpoint?.phase === 'working' && (await holdsSubmoduleWork(worker))) keepWorktree(run, worktree.root)
    else await removeWorktree(run, main, worktree)
  }
}

function removeDrafts(project: Project, crashed: Unfinished): void {
  // With a dot, it is the folder through which files went in and out of a sandbox.
  const prefixes = crashed.runs.flatMap(({id}) => [temporaryPrefix(id), `.${temporaryPrefix(id)}`])
  for (const folder of [tmpdir(), annexOf(project), ...rootsOf(project, crashed)]) {
    for (const name of listFolder(folder).filter((each) => prefixes.some((prefix) => each.startsWith(prefix))))
      removeFolder(join(folder, name))
  }
}
