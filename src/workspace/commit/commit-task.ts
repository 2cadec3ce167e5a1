import {ignoreAdvice} from '../../model/ignore-advice'
import {type Cause, type Objection, rejected} from '../../model/outcome'
import {endOnRefusal, Refusal} from '../../model/problem'
import {lastLines} from '../../model/text'
import {listLanding, nonceTrailer} from '../../project/landed-plan'
import {homeName} from '../../project/locate'
import type {Git} from '../../system/git'
import type {Checkout} from '../checkout'
import {asMergeOf, fastForward} from '../sync/merge-commit'
import type {Tip} from '../tree/restore-branch'
import type {Changed, Landed, Landing} from '../tree/tree'
import {commitStaged, stageForCommit} from './commit'
import {whyGitCannotCommit} from './commit-fault'
import {describeUncommittable, findUncommittable, type Uncommittable} from './uncommittable'

export async function hasLanded(git: Git, tip: Tip, nonce: string): Promise<boolean> {
  return Boolean(await git.ask(listLanding(tip, nonce)))
}

interface Commit {
  tip: Tip
  nonce: string
  landing: Landing
  /** The paths to commit beside our own files. Without it, all work in the tree. */
  only?: ReadonlySet<string>
  /** The work is the hook's own from a moment ago, so what that rewrites yet again is not taken. */
  isHooksWork: boolean
}

/** What a hook has made of the work: the git tree `source` holds it. */
export type Rewritten = Extract<Changed, {by: 'hook'}> & {source: string}

/** Makes a task's one commit, with our files in it, and moves the tip. If none is made, our files are as they were. */
export async function commitTask(checkout: Checkout, commit: Commit): Promise<Landed | Rewritten | Objection> {
  checkout.ourFiles.check()
  checkout.merging = commit.landing.merges
  if (!commit.only) await passThroughFilters(checkout)
  commit.landing.record?.()
  let result: Landed | Rewritten | Objection | undefined
  try {
    result = await commitRecorded(checkout, commit)
    return result
  } finally {
    if (result?.kind !== 'landed') commit.landing.takeBack?.()
  }
}

/** A filter may take long or hang, and the plan must not call the task completed meanwhile. */
async function passThroughFilters(checkout: Checkout): Promise<void> {
  if ((await checkout.git.filters()).length === 0) return
  const work = checkout.work((await checkout.status()).changes)
  if ((await findUncommittable(checkout, work)).size === 0) await checkout.stage([], work)
}

async function commitRecorded(
  checkout: Checkout,
  {tip, nonce, landing, only, isHooksWork}: Commit,
): Promise<Landed | Rewritten | Objection> {
  // A worker's files are staged already. A submodule's would lag behind its entry in the index.
  const changes = (await checkout.status()).changes.map((change) =>
    only?.has(change.path) ? {...change, unstaged: false} : change,
  )
  const work = only ? changes.filter(({path}) => only.has(path)) : checkout.work(changes)
  const wanted = [...work, ...checkout.bookkeeping(changes)]
  const uncommittable = await findUncommittable(checkout, wanted)
  if (uncommittable.size > 0) return {kind: 'rejected', cause: uncommittableCause(uncommittable)}

  const landed = async (): Promise<Landed> => {
    const parent = tip.base
    tip.base = await checkout.tipOf(tip.branch)
    return {kind: 'landed', commit: tip.base, parent, files: work.map(({path}) => path)}
  }
  if (landing.merges) {
    await checkout.stage(changes, wanted)
    if (await fastForward(checkout, tip, landing.merges)) return landed()
  }
  const {result: hook, wanted: staged, rewritten} = await stageForCommit(checkout, changes, wanted)
  const paths = rewritten?.paths.filter((path) => !path.startsWith(checkout.home)) ?? []
  if (rewritten && hook.kind === 'passed' && paths.length > 0) {
    if (!isHooksWork) return {kind: 'changed', by: 'hook', paths, source: rewritten.after}
    await checkout.git.restore(rewritten.before, paths)
  }
  const commit = (): ReturnType<typeof commitStaged> => commitStaged(checkout, landing.message({[nonceTrailer]: nonce}))
  const result = hook.kind === 'passed' ? await asMergeOf(checkout, landing.merges, commit) : hook
  // A commit that was ended in a late hook has landed all the same.
  if (result.kind === 'passed' || (await hasLanded(checkout.git, tip, nonce))) return landed()
  if (result.kind === 'stopped') return {kind: 'interrupted'}
  const refusal = hookAgainstOurFiles(
    result.output,
    checkout.work(staged).map(({path}) => path),
  )
  if (refusal) return {kind: 'interrupted', end: endOnRefusal(refusal)}
  return (
    (await whyGitCannotCommit(checkout)) ?? rejected('hook', `The commit ${result.how} in a git hook.`, result.output)
  )
}

/** A hook that names our folder and none of the work would refuse every task alike. */
export function hookAgainstOurFiles(output: string, work: readonly string[]): Refusal | undefined {
  if (!output.includes(`${homeName}/`) || work.some((path) => output.includes(path))) return undefined
  return new Refusal(`A git hook refuses the files in ${homeName}/:\n${lastLines(output, 6)}`, ignoreAdvice(output))
}

export function uncommittableCause(uncommittable: Uncommittable): Cause {
  return {
    kind: 'tree',
    summary: `These must not be committed: ${describeUncommittable(uncommittable)}. Remove those that you made, or add them to .gitignore.`,
  }
}
