import {join} from 'node:path'
import * as z from 'zod'
import {info, warning} from '../../model/events'
import {parkedBranch} from '../../model/parked-branch'
import {Problem} from '../../model/problem'
import {count, someOf} from '../../model/text'
import {homeName} from '../../project/locate'
import {parkedBranches} from '../../project/parked-work'
import {readRecord, writeWhole} from '../../system/files'
import type {Change} from '../../system/git-status'
import type {Repository} from '../../system/repository'
import {choreMessage} from '../../templates/commit-message'
import type {RunContext} from '../run-context'
import type {Transaction, Workspace} from '../workspace'
import {Checkout} from './checkout'
import {saveWork} from './parking'
import {checkCanCommit, refuseUnfinishedOperation} from './preflight'
import {brief, restoreTree} from './restore'
import {GitTransaction, type Tip} from './transaction'

const names = (changes: readonly Change[]): string => someOf([...new Set(changes.map(({path}) => brief(path)))])

/** The user's own checkout: each task lands as one commit on its branch, or is parked. */
export class GitWorkspace implements Workspace {
  readonly dir: string
  private readonly tip: Tip

  private constructor(
    private readonly checkout: Checkout,
    readonly branch: string,
  ) {
    this.dir = checkout.run.project.dir
    this.tip = {branch, base: ''}
  }

  /** Refuses, having changed nothing, a checkout in which tasks could not land. */
  static async check(
    run: RunContext,
    repository: Repository,
    options: {allowDirty: boolean; sampleMessage: string},
  ): Promise<GitWorkspace> {
    const checkout = new Checkout(run, repository)
    refuseUnfinishedOperation(checkout)
    const {branch, changes} = await checkout.status()
    if (!branch)
      throw new Problem('HEAD is detached, so commits would be on no branch.', 'Run `git switch -c NAME` first.')
    const known = new Set(readRecord(leftoversFile(run), z.array(z.string())))
    for (const {path, staged} of changes) if (known.has(path) && !staged) checkout.leftovers.add(path)
    const dirty = checkout.work(changes)
    if (dirty.length > 0 && !options.allowDirty) {
      const nextStep = 'Commit or stash them, or pass --allow-dirty to save them in a commit of their own.'
      throw new Problem(`You have uncommitted changes in ${count(dirty.length, 'file')}: ${names(dirty)}`, nextStep)
    }
    await checkCanCommit(checkout, options.sampleMessage)
    return new GitWorkspace(checkout, branch)
  }

  async open(baseline: () => Promise<void>): Promise<void> {
    await this.saveUsersChanges()
    this.checkout.run.emit(
      info("Until the run ends, this working tree is the agent's: edits that you make in it join a task."),
    )
    await baseline()
    await this.disownLeftovers()
  }

  async begin(taskId: string): Promise<Transaction> {
    const transaction = new GitTransaction(this.checkout, this.tip, taskId)
    if (parkedBranches(this.checkout.run.project).has(parkedBranch(taskId))) await transaction.resume()
    return transaction
  }

  async close(): Promise<void> {
    const {changes} = await this.checkout.status()
    const ours = this.checkout.bookkeeping(changes)
    const refusal = ours.length > 0 && (await this.commitChore('update the plan and progress', changes, ours))
    if (refusal) this.checkout.run.emit(warning(`The changes in ${homeName}/ are saved but not committed. ${refusal}`))
  }

  /** Also makes the first commit of a new repository, since a task needs a checkpoint. */
  private async saveUsersChanges(): Promise<void> {
    const {head, changes} = await this.checkout.status()
    const dirty = this.checkout.work(changes)
    if (dirty.length > 0 || !head) {
      const title = dirty.length > 0 ? 'save uncommitted changes before the build' : 'add the plan'
      const refusal = await this.commitChore(
        title,
        changes,
        dirty.length > 0 ? dirty : this.checkout.bookkeeping(changes),
      )
      if (refusal) throw new Problem(refusal, 'Commit your changes yourself, then run the command again.')
      if (dirty.length > 0) this.checkout.run.emit(info(`Saved your changes in a commit of their own: ${names(dirty)}`))
    }
    this.tip.base = await this.checkout.head()
  }

  private async disownLeftovers(): Promise<void> {
    const {checkout} = this
    const {run} = checkout
    const {changes} = await checkout.status()
    const rewritten = checkout.work(changes).filter(({isNew}) => !isNew)
    for (const {path, isNew} of checkout.work(changes)) if (isNew) checkout.leftovers.add(path)
    if (checkout.leftovers.size > 0) {
      writeWhole(leftoversFile(run), JSON.stringify([...checkout.leftovers]))
      const left = names(changes.filter(({path}) => checkout.leftovers.has(path)))
      run.emit(warning(`The gates leave files behind, which no task will commit: ${left}. Ignore or commit them.`))
    }
    if (rewritten.length === 0) return

    const rewrote = `The gates rewrote ${names(rewritten)} before any task.`
    if (await this.commitChore('keep what the gates rewrote', changes, rewritten)) {
      const branch = `ralph/recovered/${run.id}`
      const snapshot = {changes: (await checkout.status()).changes, work: rewritten, alsoParents: [], message: rewrote}
      await restoreTree(checkout, {
        to: this.tip.base,
        saved: await saveWork(checkout, {...snapshot, branch, base: this.tip.base}),
      })
      run.emit(warning(`${rewrote} To bring that back: git cherry-pick ${branch}`))
    } else {
      this.tip.base = await checkout.head()
      run.emit(warning(`${rewrote} That is now a commit of its own.`))
    }
  }

  /** Returns why the commit was refused, if it was. */
  private async commitChore(
    title: string,
    changes: readonly Change[],
    wanted: readonly Change[],
  ): Promise<string | undefined> {
    const {checkout} = this
    await checkout.stage(changes, wanted)
    const result = await checkout.commit(choreMessage(checkout.run.config.commit.message, title), {evenIfStopped: true})
    if (result.kind === 'passed') return undefined
    await checkout.git.run(['reset', '--quiet'])
    return result.kind === 'failed' ? `The commit ${result.how}: ${result.output}` : 'The commit was stopped.'
  }
}

function leftoversFile(run: RunContext): string {
  return join(run.project.state, 'leftovers.json')
}
