import {warning} from '../../model/events'
import {forgetInitEdits} from '../../project/init-edits'
import {homeName} from '../../project/locate'
import type {Change} from '../../system/git-status'
import {bookkeepingMessage} from '../../templates/commit-message'
import type {Checkout} from '../checkout'
import {commitStaged, stageForCommit} from './commit'
import {describeUncommittable, findUncommittable} from './uncommittable'

/** A commit that is no task. Returns why it was refused, if it was. */
export async function commitBookkeeping(
  checkout: Checkout,
  title: string,
  changes: readonly Change[],
  wanted: readonly Change[],
): Promise<string | undefined> {
  const uncommittable = await findUncommittable(checkout, wanted)
  if (uncommittable.size > 0) return `These must not be committed: ${describeUncommittable(uncommittable)}.`
  const {run} = checkout
  // A stopped run still writes down what it has done.
  const stop = run.processLimits.hurry
  const staged = await stageForCommit(checkout, changes, wanted, stop)
  // The hook's formatter has undone all that there was to commit, which lint-staged calls an error.
  if (staged.wanted.length === 0 && wanted.length > 0) return undefined
  const result =
    staged.result.kind === 'passed'
      ? await commitStaged(checkout, bookkeepingMessage(run.config.commit.message, title), stop)
      : staged.result
  if (result.kind === 'passed') {
    await checkout.afterBookkeeping?.(checkout.work(staged.wanted).length > 0)
    return undefined
  }
  await checkout.git.unstage(['.'])
  return result.kind === 'failed' ? `The commit ${result.how}: ${result.output}` : 'The commit was stopped.'
}

/** Commits what has changed under `.ralph-wiggum/`, and what `init` added elsewhere. Returns why it was refused, if it was. */
export async function commitOurFiles(
  checkout: Checkout,
  title = 'update the plan and progress',
): Promise<string | undefined> {
  const {changes} = await checkout.status()
  const ours = checkout.bookkeeping(changes)
  const refusal = ours.length > 0 ? await commitBookkeeping(checkout, title, changes, ours) : undefined
  if (refusal) checkout.run.emit(warning(`The changes in ${homeName}/ are saved but not committed. ${refusal}`))
  else if (checkout.initEdits.size > 0) {
    checkout.initEdits.clear()
    if (!checkout.project.origin) forgetInitEdits(checkout.project)
  }
  return refusal
}
