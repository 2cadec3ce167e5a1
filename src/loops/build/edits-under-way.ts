import type {Plan} from '../../model/plan'
import {Problem} from '../../model/problem'
import type {PlanRequest} from '../../model/requests'
import {changesFor} from '../../model/task-edit'
import {cli} from '../../model/text'
import {requireTask} from '../../project/plan-editor'

/** Asked before an attempt is ended, so that an edit which is empty or refused costs no work. */
export function wouldChange(plan: Plan, {taskId, fields}: Extract<PlanRequest, {type: 'edit'}>): boolean {
  return Object.keys(changesFor(plan, requireTask(plan, taskId).task, fields)).length > 0
}

export function refuseMoveUnderWay(
  {taskId, side, anchorId}: Extract<PlanRequest, {type: 'move'}>,
  underWay: ReadonlyMap<string, unknown>,
): void {
  const begun = underWay.has(taskId) ? taskId : side === 'before' && underWay.has(anchorId) && anchorId
  if (!begun) return
  throw new Problem(
    `${begun} is already under way, so its place in the order is settled.`,
    `To put it off, run \`${cli} stop\`, which parks its work. Then make the move, and build again.`,
  )
}
