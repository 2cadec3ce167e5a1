import {warning} from '../../model/events'
import {homeName} from '../../project/locate'
import type {Change} from '../../system/git-status'
import {choreMessage} from '../../templates/commit-message'
import type {Checkout} from './checkout'
import {describeHazards, findHazards} from './hazards'

/** A commit that is no task. Returns why it was refused, if it was. */
export async function commitChore(
  checkout: Checkout,
  title: string,
  changes: readonly Change[],
  wanted: readonly Change[],
): Promise<string | undefined> {
  const hazards = await findHazards(checkout, wanted)
  if (hazards.size > 0) return `These must not be committed: ${describeHazards(hazards)}.`
  await checkout.stage(changes, wanted)
  const result = await checkout.commit(choreMessage(checkout.run.config.commit.message, title), {evenIfStopped: true})
  if (result.kind === 'passed') return undefined
  await checkout.git.run(['reset', '--quiet'])
  return result.kind === 'failed' ? `The commit ${result.how}: ${result.output}` : 'The commit was stopped.'
}

/** Commits what has changed under `.ralph-wiggum/`. Returns whether nothing is left uncommitted there. */
export async function commitBookkeeping(checkout: Checkout): Promise<boolean> {
  const {changes} = await checkout.status()
  const ours = checkout.bookkeeping(changes)
  const refusal = ours.length > 0 && (await commitChore(checkout, 'update the plan and progress', changes, ours))
  if (refusal) checkout.run.emit(warning(`The changes in ${homeName}/ are saved but not committed. ${refusal}`))
  return !refusal
}
