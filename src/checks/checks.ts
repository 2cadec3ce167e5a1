import {type Objection, rejected} from '../model/outcome'
import {someOf} from '../model/text'
import type {Changed} from '../workspace/tree/tree'
import type {Check, Submission} from './check'
import {committable, enoughPasses, someWork} from './completeness'
import {gatesPass} from './gates/gates-pass'
import {ignoredSource} from './ignored-source'
import {proof} from './proof/proof'
import {protectedFiles, protectedFilesAfterGates} from './protected-files'
import {review} from './review/review'
import {tamperFlags} from './tamper-flags'
import {wholeMerge} from './whole-merge'

/** In the order in which they run. The first objection ends the try. */
export const checks: readonly Check[] = [
  protectedFiles,
  committable,
  tamperFlags,
  wholeMerge,
  someWork,
  gatesPass,
  protectedFilesAfterGates,
  ignoredSource,
  enoughPasses,
  proof,
  review,
]

export async function firstObjection(submission: Submission, among = checks): Promise<Objection | undefined> {
  for (const check of among.filter(({runs}) => submission.claim || runs === 'always')) {
    const objection = await check.examine(submission)
    if (objection) return objection
  }
  return undefined
}

/** For work that has been merged or rewritten since it was called done. */
export function afterChange(among: readonly Check[]): Check[] {
  return among.filter(({runs}) => runs !== 'once-when-done')
}

/** The gates are left to the merge queue where they can be. Slow checks come before it, and so hold up no other task. */
export function beforeQueue(submission: Submission, among: readonly Check[]): readonly Check[] {
  return among.some((check) => check.followsGates?.(submission))
    ? among
    : among.filter(({runs}) => runs !== 'when-done')
}

/** `changed` is what became of work that had passed the checks, or would have. */
export function blameChange(objection: Objection, changed: Changed): Objection {
  if (objection.kind !== 'rejected') return objection
  const {cause} = objection
  if (changed.by === 'merge')
    return rejected('merge', `${cause.summary} together with a task that landed meanwhile.`, cause.detail)
  return {
    kind: 'rejected',
    cause: {...cause, summary: `After a git hook rewrote ${someOf(changed.paths)}: ${cause.summary}`},
  }
}

/** An agent that did not say done has settled the outcome. The next try must still hear what was wrong with the tree. */
export function withObjection(said: Objection, objection: Objection | undefined): Objection {
  if (said.kind !== 'rejected' || objection?.kind !== 'rejected') return said
  return {kind: 'rejected', cause: {...said.cause, summary: `${said.cause.summary} ${objection.cause.summary}`}}
}
