import {reasonFor, type Verdict} from '../../attempt/tries'
import {knownFailuresIn} from '../../checks/gates/gates'
import {buildCommand} from '../../model/build-flags'
import {evidenceOf} from '../../model/outcome'
import {cannotPark} from '../../model/run-end'
import {cut} from '../../model/text'
import {progressEntry} from '../../project/progress'
import type {BuildTools} from './build-tools'
import type {Replans} from './replans'
import type {TaskJob} from './task-job'

/** Records and reports a task's verdict, parking the work unless it has landed. Work that cannot be parked ends the run. */
export async function settleTask(
  tools: BuildTools,
  job: TaskJob,
  verdict: Verdict,
  tally: {done: number; total: number},
  replans?: Replans,
): Promise<Verdict> {
  const {emit} = tools.run
  const which = {taskId: job.id, title: job.title}
  if (verdict.kind === 'complete') {
    const {commit, account, approval, proof, files = [], flags = [], baseline = new Map()} = job.landed ?? {}
    emit({
      type: 'task-done',
      ...which,
      commit,
      files,
      account,
      approval,
      proof,
      knownFailures: knownFailuresIn(baseline).length || undefined,
      ...tally,
    })
    if (flags.length > 0) emit({type: 'task-flagged', ...which, commit, flags})
    return verdict
  }
  const reason = cut(reasonFor(verdict), 2000)
  const {branch, stranded} = await job.tree.park(reason)
  const retry = buildCommand(tools.flags, `--task=${job.id}`)
  if (verdict.kind === 'block') {
    setAside(tools, job, 'blocked', reason, verdict.isQuestion ? reason : undefined)
    emit({type: 'task-blocked', ...which, reason, branch, retry, isQuestion: verdict.isQuestion})
  } else if (verdict.kind === 'fail') {
    setAside(tools, job, 'failed', reason)
    const replanning = (stranded.length === 0 && replans?.willTake(job.placed.task)) || undefined
    const account = verdict.cause.lastWords || undefined
    emit({type: 'task-failed', ...which, reason, branch, retry, ...evidenceOf(verdict.cause), account, replanning})
  } else if (branch) emit({type: 'task-parked', ...which, branch})
  return stranded.length > 0 ? {kind: 'leave', end: cannotPark(job.id, stranded)} : verdict
}

function setAside(
  {run, store, progress}: BuildTools,
  {id, title, placed}: TaskJob,
  status: 'blocked' | 'failed',
  reason: string,
  question?: string,
): void {
  const retryCount = status === 'failed' ? run.config.limits.attemptsPerTask : placed.task.retryCount
  store.updateTask(id, {status, blockedReason: reason, question, retryCount})
  progress.add(placed.spec.id, progressEntry(status, id, title, reason))
}
