import {ignoreAdvice} from '../../model/ignore-advice'
import {type Cause, type Outcome, rejected} from '../../model/outcome'
import type {RunEnd} from '../../model/run-end'
import {lastLines, someOf} from '../../model/text'
import {homeName} from '../../project/locate'
import type {Git} from '../../system/git'
import type {Change} from '../../system/git-status'
import type {Checkout} from '../checkout'
import type {Tip} from '../tree/restore-branch'
import type {Landed, Landing} from '../workspace'
import {commitStaged, stageForCommit} from './commit'
import {describeUncommittable, findUncommittable, type Uncommittable} from './uncommittable'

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
  /** Has the gates judge the staged work, of which a hook has rewritten these paths. */
  recheck(mended: readonly string[]): Promise<Outcome>
}

/** Makes a task's one commit, with our files in it, and moves the tip. If that fails, our files are as they were. */
export async function commitTask(
  checkout: Checkout,
  {tip, nonce, landing, look, recheck}: Commit,
): Promise<Landed | Outcome> {
  let files: string[] | undefined
  checkout.run.ourFiles.check()
  landing.record()
  try {
    const {changes, work} = await look()
    const wanted = [...work, ...checkout.bookkeeping(changes)]
    const uncommittable = await findUncommittable(checkout, wanted)
    if (uncommittable.size > 0) return {kind: 'rejected', cause: uncommittableCause(uncommittable)}
    const staged = await stageForCommit(checkout, changes, wanted)
    const paths = checkout.work(staged.wanted).map(({path}) => path)
    const mended = staged.mended.filter((path) => !path.startsWith(checkout.home))
    if (staged.result.kind === 'passed' && mended.length > 0) {
      const added = await findUncommittable(checkout, staged.wanted)
      const outcome: Outcome =
        added.size > 0 ? {kind: 'rejected', cause: uncommittableCause(added)} : await recheck(mended)
      if (outcome.kind === 'rejected')
        return {
          kind: 'rejected',
          cause: {...outcome.cause, summary: `After a git hook rewrote ${someOf(mended)}: ${outcome.cause.summary}`},
        }
      if (outcome.kind !== 'verified') return outcome
    }
    const result =
      staged.result.kind === 'passed'
        ? await commitStaged(checkout, landing.message({[nonceTrailer]: nonce}))
        : staged.result
    // A commit that was ended in a late hook has landed all the same.
    if (result.kind !== 'passed' && !(await hasLanded(checkout.git, tip, nonce))) {
      if (result.kind === 'stopped') return {kind: 'interrupted'}
      const end = hookAgainstOurFiles(result.output, paths)
      if (end) return {kind: 'interrupted', end}
      return rejected('hook', `The commit ${result.how}, most likely in a git hook.`, result.output)
    }
    files = paths
  } finally {
    if (!files) landing.unrecord()
  }
  tip.base = await checkout.tipOf(tip.branch)
  return {commit: tip.base, files}
}

/** A hook that names our folder and none of the work would refuse every task alike. */
export function hookAgainstOurFiles(output: string, work: readonly string[]): RunEnd | undefined {
  if (!output.includes(`${homeName}/`) || work.some((path) => output.includes(path))) return undefined
  return {
    reason: 'refused',
    message: `A git hook refuses the files in ${homeName}/:\n${lastLines(output, 6)}`,
    nextStep: ignoreAdvice(output),
  }
}

export function uncommittableCause(uncommittable: Uncommittable): Cause {
  return {
    kind: 'tree',
    summary: `These must not be committed: ${describeUncommittable(uncommittable)}. Remove them or add them to .gitignore.`,
  }
}
