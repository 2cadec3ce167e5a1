import {rmSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {join} from 'node:path'
import {draftPrefix} from '../attempt/draft-tree'
import {recoverCheckout, requireBranch} from '../attempt/git/recovery'
import type {RunContext} from '../attempt/run-context'
import {type Emit, info, warning} from '../model/events'
import {Problem} from '../model/problem'
import {count, redactor} from '../model/text'
import {loadConfig} from '../project/config'
import {copiesFolder, type Project, scratchFolder} from '../project/locate'
import {recoverFiles} from '../project/recover-files'
import {RunLogs} from '../project/run-logs'
import type {Trail, Unfinished} from '../project/trail'
import {listFolder} from '../system/files'
import {gitLocks, removeStaleLocks} from '../system/git-locks'
import {endFamily} from '../system/process-tree'

/**
 * Clears up after crashed runs and then opens this one. Every step can be repeated, so a crash in here loses nothing
 * either. `open` reads the config, which has to be whole first.
 */
export async function recoverThenOpen(
  project: Project,
  runId: string,
  trail: Trail,
  emit: Emit,
  open: () => RunContext,
): Promise<RunContext> {
  const {crashed} = trail
  const last = crashed?.runs.at(-1)
  if (!crashed || !last) return open()
  const {checkpoint} = crashed
  const {repository} = project
  try {
    emit(info(`Run ${last.id} did not end properly. Clearing up after it.`))
    await endOrphans(project, crashed, trail, emit)
    rmSync(scratchFolder(project), {recursive: true, force: true})
    if (repository && checkpoint) {
      await removeStaleLocks(repository, gitLocks(repository, checkpoint.branch))
      requireBranch(repository, checkpoint)
    }
    const {secrets} = loadConfig({...project, home: copiesFolder(project)})
    recoverFiles({
      project,
      mode: crashed.runs[0]?.mode ?? last.mode,
      logs: new RunLogs(project, runId, redactor(secrets)),
      emit,
    })

    const run = open()
    // The old copies may call a task done that never landed, which a second crash must not bring back.
    run.ourFiles.release()
    if (repository && checkpoint) await recoverCheckout(run, repository, checkpoint)
    run.ourFiles.release()
    trail.recovered()
    return run
  } catch (error) {
    if (error instanceof Problem) trail.withdraw()
    throw error
  }
}

async function endOrphans(project: Project, {runs}: Unfinished, trail: Trail, emit: Emit): Promise<void> {
  const root = `${project.repository?.root ?? project.dir}/`
  const ended = await endFamily({
    marks: runs.map(({id}) => `RALPH_RUN_ID=${id}`),
    leaders: trail.crashedChildren(),
    vouchFor: (entry) => `${entry.cwd()}/`.startsWith(root),
  })
  if (ended > 0) emit(warning(`Ended ${count(ended, 'process', 'processes')} that it had left running.`))
  for (const name of listFolder(tmpdir())) {
    if (runs.some(({id}) => name.startsWith(draftPrefix(id))))
      rmSync(join(tmpdir(), name), {recursive: true, force: true})
  }
}
