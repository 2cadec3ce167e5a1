import type {Check, Submission} from '../../checks/check'
import {afterChange, beforeQueue, blameChange, firstObjection} from '../../checks/checks'
import {undoesMending} from '../../checks/gates/baseline'
import type {Objection} from '../../model/outcome'
import type {Changed, Landed, Queueing} from '../../workspace/tree/tree'
import type {QueuePlace, Round} from '../../workspace/worktrees/queue-place'

interface QueuedLanding {
  submission: Submission
  checks: readonly Check[]
  queueing: Queueing
  /** The first line of the task's commit. */
  subject: string
  land(): Promise<Landed | Changed | Objection>
}

/** A worker's way onto the branch. Its work is gated on top of the tasks ahead of it, while those are still being gated. */
export async function landThroughQueue(landing: QueuedLanding): Promise<Landed | Objection> {
  const {submission, checks, queueing, subject} = landing
  const first = beforeQueue(submission, checks)
  const place = (await firstObjection(submission, first)) ?? (await queueing.join(subject))
  if ('kind' in place) return place
  try {
    return await playRounds(landing, place, first.length === checks.length)
  } finally {
    await place.leave()
  }
}

async function playRounds(
  landing: QueuedLanding,
  place: QueuePlace,
  passedAlone: boolean,
): Promise<Landed | Objection> {
  const {submission} = landing
  let rewritten: Changed | undefined
  for (let isFirst = true; ; isFirst = false) {
    const round = await place.nextRound(submission.stop)
    if (!round) return {kind: 'interrupted'}
    const hasJustPassed = passedAlone && isFirst && !round.isMerged
    const objection =
      round.conflict ?? (hasJustPassed ? undefined : await checkAgain(landing, round.stop)) ?? (await place.pass())
    if (!(await place.confirm(round, objection))) continue
    if (objection && !round.isMerged) return rewritten ? blameChange(objection, rewritten) : objection
    if (objection) return findCause(landing, place, round, objection, passedAlone && !rewritten)

    // A round on the tip itself had the tip's baseline, so another would tell nothing new.
    const result = round.isSpeculative && undoesMending(submission) ? undefined : await landing.land()
    if (result?.kind === 'landed') await place.leave('landed')
    if (result && result.kind !== 'changed') return result
    if (result?.by === 'hook') rewritten = result
    place.startOver()
  }
}

async function checkAgain({submission, checks}: QueuedLanding, stop?: AbortSignal): Promise<Objection | undefined> {
  const work = await submission.tree.inspect()
  return firstObjection({...submission, work, stop}, afterChange(checks))
}

/** The work fails on top of what has landed. Whether it also fails alone decides if that spends a try. */
async function findCause(
  landing: QueuedLanding,
  place: QueuePlace,
  {conflict}: Round,
  together: Objection,
  passedAlone: boolean,
): Promise<Objection> {
  await place.leave()
  const alone = conflict || passedAlone ? undefined : await checkAgain(landing, landing.submission.stop)
  if (alone) return alone
  const onTip = await landing.queueing.moveToTip()
  return onTip ?? conflict ?? blameChange(together, {kind: 'changed', by: 'merge'})
}
