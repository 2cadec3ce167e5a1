import {existsSync} from 'node:fs'
import {join, relative} from 'node:path'
import {setTimeout as sleep} from 'node:timers/promises'
import {buildCommand} from '../model/build-flags'
import {questionsOf} from '../model/decisions'
import {findTask, type Plan} from '../model/plan'
import {Problem} from '../model/problem'
import {
  isPlanRequest,
  isReworkRequest,
  type PlanRequest,
  type Receipt,
  type Request,
  requestSchema,
} from '../model/requests'
import {count, redactor} from '../model/text'
import {unaidedKind} from '../model/unaided'
import {settledSince} from '../project/branch-plan'
import {loadConfig} from '../project/config'
import {readOurFile} from '../project/documents'
import {type Hint, Hints} from '../project/hints'
import {sendRequest} from '../project/inbox'
import {landedPlan} from '../project/landed-plan'
import {copiesFolder, type Project, requirePlace, requireProject, trustedFiles} from '../project/locate'
import {activeRun, isInLongEdit, takeEditLock, withEditLock} from '../project/lock'
import {flagsToSuggest} from '../project/next-build'
import {PlanEditor} from '../project/plan-editor'
import {PlanStore, type Save} from '../project/plan-store'
import {recoverFiles} from '../project/recover-files'
import {readRecoveryRecord} from '../project/recovery-record'
import {needsUndo} from '../project/rework-editor'
import {RunLogs} from '../project/run-logs'
import {planAt, planBranch} from '../project/work-branches'
import {endOrphans} from '../run/orphans'
import {writeWhole} from '../system/files'
import {platform} from '../system/platform/current'
import {editBranchPlan} from '../workspace/edit-branch-plan'

/** Told at once, since what was recovered from a crash matters even if the request is then refused. */
export type Warn = (text: string) => void

/** Hands a request to the run, or with no run takes the lock and applies it. The plan has one writer either way. */
export async function steer(asked: Request, warn: Warn): Promise<Receipt> {
  const request = requestSchema.safeParse(asked).data
  if (!request)
    throw new Problem(
      'The text is empty, or longer than 20,000 characters.',
      'Put long material in a file, and name that.',
    )
  // Hints and pauses reach a loop too, which may have no project.
  const project = /hint|pause|resume|stop/.test(request.type) ? requirePlace() : requireProject()
  const holder = activeRun(project)
  if (holder) {
    if (isPlanRequest(request) && !holder.inbox.startsWith(join(project.state, 'runs'))) {
      throw new Problem('Another project in this working tree has a run.', 'Try again once it has ended.')
    }
    if (
      holder.runId === process.env.RALPH_RUN_ID &&
      ['done', 'skip', 'remove', 'undo', 'redo', 'land'].includes(request.type)
    ) {
      throw new Problem("An agent may not settle its run's tasks.", 'End your final message with a marker instead.')
    }
    if (holder.runId === process.env.RALPH_RUN_ID && ['edit', 'move'].includes(request.type)) {
      throw new Problem("An agent may not edit or move its run's tasks.", 'Ask with a marker instead.')
    }
    // A hook has the run's id too, but it speaks for the user.
    if (holder.runId === process.env.RALPH_RUN_ID && process.env.RALPH_ATTEMPT && touchesDecisions(request)) {
      throw new Problem("An agent may not make or drop the user's decisions.", 'Ask with a marker instead.')
    }
    const receipt = await sendRequest(holder, request)
    if (receipt) return receipt
  }
  if (!isPlanRequest(request)) return {message: 'No run is active.'}
  // A server's own undo may still hold the lock.
  while (isInLongEdit(project)) await sleep(50)
  // Until it is recovered, the plan may tell of a commit that was never made.
  if (unaidedKind(readRecoveryRecord(project)?.checkpoint?.task?.id ?? ''))
    await (await import('./unaided')).recoverBetweenRuns(project, warn)
  if (request.type === 'land') return (await import('./unaided')).landBetweenRuns(project, request.taskId, warn)

  const receipt =
    isReworkRequest(request) && needsUndo(request, findTask(landedPlan(project), request.taskId)?.task)
      ? await (await import('./unaided')).undoBetweenRuns(project, request, warn)
      : withEditLock(project, () => applyBetweenRuns(project, request, warn))
  const makesWork = ['add', 'retry', 'answer', 'redo'].includes(request.type)
  return makesWork
    ? {...receipt, message: `${receipt.message}\nNext: run \`${buildCommand(flagsToSuggest(project))}\`.`}
    : receipt
}

function applyBetweenRuns(project: Project, request: PlanRequest, warn: Warn): Receipt {
  const apply = (place: Project, save: Save): Receipt => PlanEditor.open(place, save, new Hints(project)).apply(request)
  const branch = branchConcerned(project, request)
  return branch ? editBranchPlan(project, branch, apply) : apply(project, saveBetweenRuns(project, warn))
}

/** The branch of a `--worktree` run, unless the request is about something that is the checkout's alone. */
function branchConcerned(project: Project, request: PlanRequest): string | undefined {
  if (request.type === 'import') return request.branch
  const id = 'taskId' in request ? request.taskId : 'spec' in request ? request.spec : undefined
  if (request.type === 'hint' && id === undefined) return undefined
  const branch = planBranch(project, id)
  const there = branch && planAt(project, `refs/heads/${branch}`)
  if (!there || id === undefined) return branch
  const here = new PlanStore(project).plan
  const has = (plan: Plan): boolean =>
    plan.specs.some((spec) => [spec, ...spec.tasks, ...questionsOf(spec)].some((each) => each.id === id))
  const isCheckouts = has(there) ? settledSince(project, branch, here, there).some((task) => task.id === id) : has(here)
  return isCheckouts ? undefined : branch
}

function touchesDecisions(request: Request): boolean {
  if (request.type === 'hint') return request.taskId !== undefined
  return ['answer', 'clear-hints', 'drop-decision'].includes(request.type)
}

/** The hints that are waiting, for one task or for any. */
export function listHints(project: Project, taskId?: string): Hint[] {
  return new Hints(project).list().filter((hint) => (taskId ?? hint.taskId) === hint.taskId)
}

/** After a crash the copies hold the statuses that count, so an edit has to reach them too. */
export function saveBetweenRuns(project: Project, warn: Warn): Save {
  // Refused now, before the plan is changed without its entry there.
  readOurFile(trustedFiles(project), 'progress')
  const crashed = readRecoveryRecord(project)?.runs[0]
  const wasElsewhere = readRecoveryRecord(project)?.worktrees?.some(({role}) => role === 'site')
  if (!crashed || wasElsewhere || !existsSync(copiesFolder(project))) return writeWhole
  const logs = new RunLogs(project, crashed.id, redactor(loadConfig(trustedFiles(project)).secrets))
  recoverFiles({
    project,
    mode: crashed.mode,
    logs,
    emit: (event) => event.type === 'notice' && warn(event.text),
  })
  return (file, text) => {
    writeWhole(join(copiesFolder(project), relative(project.home, file)), text)
    writeWhole(file, text)
  }
}

const longestWaitMs = 60_000

/** Returns what to tell the user. Unless the task may finish first, it waits for the run to end. */
export async function stopRun(afterTask: boolean): Promise<string> {
  const project = requirePlace()
  const holder = activeRun(project)
  if (!holder) return stopOrphans(project)
  const answer = await sendRequest(holder, {type: 'stop', afterTask})
  if (afterTask && answer) return answer.message
  for (let waited = 0; waited < longestWaitMs; waited += 100) {
    if (!platform.processes.isAlive(holder)) return `Stopped run ${holder.runId}.`
    await sleep(100)
  }
  return `Run ${holder.runId} is still saving its work. Run this command again to hurry it.`
}

/** The agent of a crashed run may still be editing, and spending. */
async function stopOrphans(project: Project): Promise<string> {
  if (!readRecoveryRecord(project)) return 'No run is active.'
  // Read again under the lock, when it can be no live run's.
  takeEditLock(project)
  const crashed = readRecoveryRecord(project)
  const ended = crashed ? await endOrphans(project, crashed) : 0
  if (ended === 0) return 'No run is active.'
  return `Ended ${count(ended, 'process', 'processes')} that a crashed run had left. The next run saves its work.`
}
