import {findTask, type PlacedTask, titleOf} from '../model/plan'
import {type Proof, proofChange} from '../model/proof'
import type {Project} from './locate'
import type {PlanStore} from './plan-store'
import {type Progress, progressEntry} from './progress'
import {hashOfSpec} from './specs'

/** The files that say how each task stands. */
export interface Records {
  project: Project
  store: PlanStore
  progress: Progress
}

/** Written just before the task's commit, which holds it. */
export function recordLanding(
  {project, store, progress}: Records,
  {spec, task}: PlacedTask,
  summary: string,
  {flags, proof}: {flags: string[]; proof?: Proof},
): void {
  const done = {
    status: 'completed',
    blockedReason: undefined,
    question: undefined,
    tamperFlags: flags.length > 0 ? flags : undefined,
    ...proofChange(task, proof),
    completedAt: new Date().toISOString(),
  } as const
  store.updateTask(task.id, done, {sourceHash: spec.sourceHash ?? hashOfSpec(project, spec)})
  progress.add(spec.id, progressEntry('done', task.id, titleOf(task), summary))
}

/** For when that commit was not made after all. */
export function takeBackLanding({store, progress}: Records, taskId: string): void {
  const task = findTask(store.plan, taskId)?.task
  if (task?.status !== 'completed' || task.completedBy) return
  progress.removeLast('done', taskId)
  store.updateTask(taskId, {status: 'pending', completedAt: undefined, tamperFlags: undefined, ...proofChange(task)})
}
