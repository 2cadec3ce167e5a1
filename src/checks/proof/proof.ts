import {join} from 'node:path'
import {info, warning} from '../../model/events'
import {type Objection, rejected} from '../../model/outcome'
import {typeOf} from '../../model/plan'
import type {Proof} from '../../model/proof'
import {oneLine, someOf} from '../../model/text'
import {statsOf} from '../../system/odd-files'
import type {Checkpoint} from '../../workspace/tree/checkpoint'
import type {Check, Submission} from '../check'
import {type Removal, splitWork} from './split-work'
import {verifyWithout} from './verify-without'

type Result = {kind: Proof; takenOut: readonly Removal[]} | {kind: 'unknown'; why: string} | {kind: 'stopped'}

const typesThatChangeBehaviour = ['feat', 'fix', 'revert']

/** Notes whether `verify` fails without the work. With `"proof": "require"`, one that passes anyway fails the try. */
export const proof: Check = {
  runs: 'once-when-done',
  async examine(submission) {
    const {run, tree, placed, stop, findings} = submission
    if (run.config.proof === 'off' || !tree.checkpoint || !placed?.task.verify?.length) return undefined
    const {id, verify} = placed.task
    if (!typesThatChangeBehaviour.includes(typeOf(placed.task) ?? 'feat')) return undefined
    run.emit(info(`Checking that the verify of ${id} fails without its work.`))
    // A full disk, say, is not the task's fault.
    const result = await prove(submission, tree.checkpoint, verify).catch((error: Error) =>
      unknown(`the tree could not be copied (${oneLine(error.message)})`),
    )
    if (result.kind === 'stopped' || stop?.aborted) return {kind: 'interrupted'}
    if (result.kind === 'unknown') {
      run.emit(warning(`${id} is neither proven nor unproven: ${result.why}.`))
      return undefined
    }
    findings.proof = result.kind
    return result.kind === 'unproven' && run.config.proof === 'require' ? objection(verify, result.takenOut) : undefined
  },
}

async function prove(submission: Submission, checkpoint: Checkpoint, commands: readonly string[]): Promise<Result> {
  const {paths} = submission.work
  const {root} = checkpoint.checkout.git
  const realRoots = [root, submission.run.project.repository?.root ?? root]
  if (commands.some((command) => realRoots.some((path) => command.includes(path))))
    return unknown('its verify names the repository by an absolute path, so it cannot run in a copy')
  const submodule = paths.find((path) => statsOf(join(root, path, '.git')))
  if (submodule) return unknown(`its change to the submodule ${submodule} cannot be taken out`)

  const {work, harness, withTestsInside} = await splitWork(checkpoint, paths, commands)
  if (work.length > 0) {
    const without = await verifyWithout(submission, checkpoint, {commands, removals: work, name: 'without'})
    if (without.kind === 'stopped') return without
    if (without.kind === 'failed') {
      if (without.exitCode === undefined) return unknown(`without the work, its verify ${without.how}`)
      const trial = {commands: commands.slice(0, without.ran), removals: [], name: 'control'}
      const control = await verifyWithout(submission, checkpoint, trial)
      if (control.kind === 'failed')
        return unknown(`in a copy of the tree, its verify ${control.how} even with the work. See ${control.cause.log}`)
      return control.kind === 'stopped' ? control : {kind: 'proven', takenOut: work}
    }
  }
  if (withTestsInside.length > 0)
    return unknown(`the tests in ${someOf(withTestsInside)} cannot be parted from the work`)
  if (harness.length === 0) return {kind: 'unproven', takenOut: work}
  const removals = [...work, ...harness]
  const bare = await verifyWithout(submission, checkpoint, {commands, removals, name: 'bare'})
  if (bare.kind === 'failed')
    return unknown(
      `its verify needs only the change to ${namesOf(harness)}, which may be the work or what runs the tests`,
    )
  return bare.kind === 'stopped' ? bare : {kind: 'unproven', takenOut: removals}
}

function unknown(why: string): Result {
  return {kind: 'unknown', why}
}

function namesOf(removals: readonly Removal[]): string {
  return someOf(removals.map(({path}) => path))
}

function objection(verify: readonly string[], takenOut: readonly Removal[]): Objection {
  const commands = someOf(verify.map((command) => `\`${command}\``))
  const why =
    takenOut.length > 0
      ? `${commands} still passes with the change to ${namesOf(takenOut)} taken out`
      : `${commands} passes although nothing but tests has changed`
  return rejected(
    'check',
    `The work is unproven: ${why}. It must run a test that fails without the work. If it cannot, the task's "verify" or "type" in the plan is wrong: report that as blocked.`,
  )
}
