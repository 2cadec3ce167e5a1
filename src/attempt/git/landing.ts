import {type Cause, type Outcome, rejected} from '../../model/outcome'
import type {Git} from '../../system/git'
import type {Change} from '../../system/git-status'
import type {Landed, Landing} from '../workspace'
import type {Checkout} from './checkout'
import {describeHazards, findHazards, type Hazards} from './hazards'
import type {Tip} from './reclaim'

const nonceTrailer = 'Ralph-Nonce'

export async function hasLanded(git: Git, {branch, base}: Tip, nonce: string): Promise<boolean> {
  return Boolean(
    await git.ask(['rev-list', `--grep=^${nonceTrailer}: ${nonce}$`, `${base}..refs/heads/${branch}`, '--']),
  )
}

interface Commit {
  tip: Tip
  nonce: string
  landing: Landing
  /** All changes in the tree, and those that are the task's work. Asked once our files are written. */
  look(): Promise<{changes: Change[]; work: Change[]}>
}

/** Makes a task's one commit, with our files in it, and moves the tip. If that fails, our files are as they were. */
export async function commitTask(checkout: Checkout, {tip, nonce, landing, look}: Commit): Promise<Landed | Outcome> {
  let files: string[] | undefined
  checkout.run.ourFiles.check()
  landing.record()
  try {
    const {changes, work} = await look()
    const wanted = [...work, ...checkout.bookkeeping(changes)]
    const hazards = await findHazards(checkout, wanted)
    if (hazards.size > 0) return {kind: 'rejected', cause: hazardCause(hazards)}
    await checkout.stage(changes, wanted)
    const result = await checkout.commit(landing.message({[nonceTrailer]: nonce}))
    // A commit that was ended in a late hook has landed all the same.
    if (result.kind !== 'passed' && !(await hasLanded(checkout.git, tip, nonce))) {
      if (result.kind === 'stopped') return {kind: 'interrupted'}
      return rejected('hook', `The commit ${result.how}, most likely in a git hook.`, result.output)
    }
    files = work.map(({path}) => path)
  } finally {
    if (!files) landing.unrecord()
  }
  tip.base = await checkout.tipOf(tip.branch)
  return {commit: tip.base, files}
}

export function hazardCause(hazards: Hazards): Cause {
  return {
    kind: 'tree',
    summary: `These must not be committed: ${describeHazards(hazards)}. Remove them or add them to .gitignore.`,
  }
}
