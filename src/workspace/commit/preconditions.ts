import {join} from 'node:path'
import {Problem, Refusal} from '../../model/problem'
import {count, shellWord, someOf} from '../../model/text'
import {shown} from '../../project/locate'
import {specsFolder, textFile} from '../../project/specs'
import {type Change, unfinishedOperation} from '../../system/git-status'
import {isWithin} from '../../system/platform/paths'
import {bookkeepingMessage} from '../../templates/commit-message'
import type {Checkout} from '../checkout'
import {brief} from '../park/set-aside-store'
import {refuseConfiguredHooks, runMessageHooks} from './git-hooks'
import {describeUncommittable, findUncommittable} from './uncommittable'

export const names = (changes: readonly Change[]): string => someOf([...new Set(changes.map(({path}) => brief(path)))])

/** Refuses a tree in which no task could begin. Returns its branch. */
export async function checkTree(checkout: Checkout, allowDirty: boolean): Promise<string> {
  await refuseUnfinishedOperation(checkout)
  const {branch, head, changes} = await checkout.status()
  if (!branch)
    throw new Problem('HEAD is detached, so commits would be on no branch.', 'Run `git switch -c NAME` first.')
  const untracked = new Set(changes.filter(({isNew, staged}) => isNew && !staged).map(({path}) => path))
  for (const path of checkout.leftovers) if (!untracked.has(path)) checkout.leftovers.delete(path)
  // What cannot be read is left where it is, like the user's secrets.
  const dirty = checkout.work(changes).filter(({unreadable}) => !unreadable)
  if (dirty.length > 0 && !allowDirty) {
    const stash = head ? `\n${stashAdvice(checkout, changes, dirty)}` : ''
    const nextStep = `Commit or ignore them, or pass --allow-dirty to save them in a commit of their own.${stash}`
    throw new Problem(`You have uncommitted changes in ${count(dirty.length, 'file')}: ${names(dirty)}`, nextStep)
  }
  const unsavable = await findUncommittable(
    checkout,
    dirty.filter(({isNew}) => !isNew),
  )
  if (unsavable.size > 0)
    throw new Problem(
      `These changes cannot be saved in a commit: ${describeUncommittable(unsavable)}`,
      'Commit or undo them yourself.',
    )
  return branch
}

/** For a command whose change must be all that the tree holds. */
export async function refuseUsersChanges(checkout: Checkout): Promise<void> {
  await refuseUnfinishedOperation(checkout)
  const {changes} = await checkout.status()
  const dirty = checkout.work(changes).filter(({unreadable}) => !unreadable)
  if (dirty.length === 0) return
  throw new Problem(
    `You have uncommitted changes in ${count(dirty.length, 'file')}: ${names(dirty)}`,
    `Commit or stash them, then run the command again.\n${stashAdvice(checkout, changes, dirty)}`,
  )
}

/** A plain stash would take a new spec or plan along, and the build would then not see it. */
function stashAdvice(
  {home, project, repository, run}: Checkout,
  all: readonly Change[],
  dirty: readonly Change[],
): string {
  // Git refuses to exclude a folder that it ignores.
  const sparingOurs = all.some(({path}) => path.startsWith(home)) ? ` -- :/ ${shellWord(`:/!${home}`)}` : ''
  const stash = `git stash -u${sparingOurs}`
  const folder = specsFolder(project)
  const specs = dirty
    .map(({path}) => join(repository.root, path))
    .filter((file) => isWithin(folder, file) && textFile.test(file))
  if (specs.length === 0) return `To stash them: ${stash}`
  const files = [...new Set(specs)].map((file) => shellWord(shown(file))).join(' ')
  const [subject = ''] = bookkeepingMessage(run.config.commit.message, 'update the specs').split('\n')
  const commit = `git add -- ${files} && git commit -m ${shellWord(subject)} -- ${files}`
  if (specs.length === dirty.length) return `To commit your specs: ${commit}`
  return `To commit your specs and stash the rest: ${commit} && ${stash}`
}

async function refuseUnfinishedOperation({git, repository}: Checkout): Promise<void> {
  const operation = await unfinishedOperation(git, repository.gitDir)
  if (!operation) return
  throw new Problem(`A git ${operation} is in progress.`, `Finish it, or give it up with \`git ${operation} --abort\`.`)
}

/** Finds out, before anything is paid for, whether a commit with this message could be made and work be parked. */
export async function checkCanCommit(checkout: Checkout, message: string): Promise<void> {
  await Promise.all([checkIdentity(checkout), checkParking(checkout)])
  await checkSigning(checkout)
  await checkMessageHook(checkout, message)
}

export async function checkIdentity({git}: Checkout): Promise<void> {
  for (const role of ['GIT_AUTHOR_IDENT', 'GIT_COMMITTER_IDENT']) {
    if (await git.ask(['var', role])) continue
    const nextStep =
      'Set your identity: `git config user.name "Your Name"` and `git config user.email you@example.com`.'
    throw new Refusal('Git does not know who you are, so it cannot commit.', nextStep)
  }
}

export async function checkParking({git}: Checkout): Promise<void> {
  for (const branch of ['ralph', 'ralph/parked', 'ralph/abandoned']) {
    if (!(await git.resolve(`refs/heads/${branch}`))) continue
    const folder = branch === 'ralph' ? 'ralph/parked' : branch
    const message = `The branch "${branch}" is in the way of ${folder}/<task>, where unfinished work goes.`
    throw new Refusal(message, `Rename it: \`git branch -m ${branch} ralph-work\`.`)
  }
}

export async function checkSigning({git}: Checkout): Promise<void> {
  if ((await git.ask(['config', '--type=bool', 'commit.gpgsign'])) !== 'true') return
  // Not supervised, so that a key agent which this starts lives on with its passphrase.
  const signed = await git.attempt(['commit-tree', '-S', '-m', 'Signing test', await git.run(['mktree'])], {
    timeout: 120_000,
  })
  if (signed.ok) return
  throw new Refusal(`Git cannot sign commits: ${signed.stderr}`, 'Unlock your signing key, or turn commit.gpgsign off.')
}

export async function checkMessageHook(checkout: Checkout, message: string): Promise<void> {
  const {git, run} = checkout
  checkout.acceptedMessage = message
  await refuseConfiguredHooks(run, git)
  const {result} = await runMessageHooks(run, git, ['commit-msg'], message)
  if (result.kind !== 'failed') return
  const nextStep =
    'Set "commit": {"message": "…"} in config.json to a form that it accepts. {{title}} and {{id}} are filled in.'
  throw new Refusal(`The commit-msg hook rejects our message "${message.split('\n')[0]}":\n${result.output}`, nextStep)
}
