import {warning} from '../../model/events'
import {forgetInitEdits} from '../../project/init-edits'
import {homeName} from '../../project/locate'
import type {Change} from '../../system/git-status'
import {choreMessage} from '../../templates/commit-message'
import type {Checkout} from './checkout'
import {commitStaged, stageForCommit} from './commit'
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
  const {run} = checkout
  // A stopped run still writes down what it has done.
  const patient = {...run, oversight: {...run.oversight, stop: run.oversight.hurry}}
  const staged = await stageForCommit(checkout, changes, wanted, patient)
  // The hook's formatter has undone all that there was to commit, which lint-staged calls an error.
  if (staged.wanted.length === 0 && wanted.length > 0) return undefined
  const result =
    staged.result.kind === 'passed'
      ? await commitStaged(checkout, choreMessage(run.config.commit.message, title), patient)
      : staged.result
  if (result.kind === 'passed') return undefined
  await checkout.git.run(['reset', '--quiet'])
  return result.kind === 'failed' ? `The commit ${result.how}: ${result.output}` : 'The commit was stopped.'
}

/** Commits what has changed under `.ralph-wiggum/`, and what `init` added elsewhere. Returns why it was refused, if it was. */
export async function commitBookkeeping(
  checkout: Checkout,
  title = 'update the plan and progress',
): Promise<string | undefined> {
  const {changes} = await checkout.status()
  const ours = checkout.bookkeeping(changes)
  const refusal = ours.length > 0 ? await commitChore(checkout, title, changes, ours) : undefined
  if (refusal) checkout.run.emit(warning(`The changes in ${homeName}/ are saved but not committed. ${refusal}`))
  else if (checkout.initEdits.size > 0) {
    checkout.initEdits.clear()
    if (!checkout.run.project.origin) forgetInitEdits(checkout.run.project)
  }
  return refusal
}
