import {randomBytes} from 'node:crypto'
import {join} from 'node:path'
import {info, warning} from '../../model/events'
import type {Cause, Objection} from '../../model/outcome'
import {parkedBranch} from '../../model/parked-branch'
import {cut, oneLine, someOf} from '../../model/text'
import type {TreeState} from '../../project/recovery-record'
import {readText} from '../../system/files'
import type {Change} from '../../system/git-status'
import type {ParkedWork} from '../../templates/prompts'
import type {Checkout} from '../checkout'
import {commitTask, uncommittableCause} from '../commit/commit-task'
import {findUncommittable} from '../commit/uncommittable'
import {installIfStale, noteMoving, requireInstalled} from '../dependencies'
import {bringBack, moveToBranch, retire} from '../park/parking'
import {reflogAction} from './authorship'
import {Checkpoint} from './checkpoint'
import {commandToRestore, findMisplacedWork, stashes} from './misplaced-work'
import {restoreBranch, type Tip} from './restore-branch'
import type {Changed, Landed, Landing, Parking, Tree, Work} from './tree'

/** A task in a checkout of the run's own branch, where it lands by a plain commit. */
export class GitTree implements Tree {
  parked?: ParkedWork
  readonly dir: string
  readonly worker?: number
  readonly env: NodeJS.ProcessEnv
  readonly checkpoint: Checkpoint
  protected readonly branch: string
  private earlierStashes: string[] = []
  protected refs = ''
  private fingerprint = ''
  protected mayHoldConflicts = false
  /** The agent went back in history, and its work would not merge with the checkpoint. */
  protected lostWork = false
  /** Whether a hook has rewritten the work during this try. */
  protected isHooksWork = false

  /** A recovery passes the nonce and commits of the tree that it takes over. */
  constructor(
    protected readonly checkout: Checkout,
    protected readonly tip: Tip,
    protected readonly taskId: string,
    protected readonly nonce: string = randomBytes(6).toString('hex'),
    private readonly agentCommits: string[] = [],
  ) {
    this.env = {...checkout.env, GIT_REFLOG_ACTION: reflogAction(nonce)}
    this.branch = parkedBranch(taskId)
    this.dir = checkout.project.dir
    this.checkpoint = new Checkpoint(checkout, tip)
  }

  async begin(mayHaveParkedWork: boolean): Promise<void> {
    const {checkout} = this
    requireInstalled(await installIfStale(checkout))
    if (mayHaveParkedWork && (await checkout.git.resolve(`refs/heads/${this.branch}`))) {
      await this.resume()
      this.fingerprint = checkout.fingerprint((await checkout.status()).changes)
    } else this.mark('working')
    this.earlierStashes = await stashes(checkout)
    this.refs = checkout.refsStamp(this.tip.branch)
  }

  async inspect(): Promise<Work> {
    const {checkout} = this
    // A worker is not where our files are, so an edit to those is the user's.
    const undoneOurFiles = this.worker ? [] : checkout.ourFiles.undoProtected(checkout.run.config.protect)
    const refsMoved = this.refs !== checkout.refsStamp(this.tip.branch)
    let changes = await this.restoreGit()
    if (refsMoved && (await this.takeBackMisplacedWork(checkout.work(changes).length === 0)))
      changes = await this.restoreGit()
    checkout.ourFiles.check()

    const work = checkout.work(changes)
    const before = this.fingerprint
    this.fingerprint = checkout.fingerprint(work)
    const paths = work.map(({path}) => path)
    const fault = await this.whyUnfit(work)
    return {isEmpty: work.length === 0, paths, changed: this.fingerprint !== before, undoneOurFiles, fault}
  }

  async undo(source: string, unwanted: (path: string) => boolean): Promise<string[]> {
    const undone = await this.checkpoint.undo(source, unwanted)
    // What was undone may have been staged too.
    await this.checkout.git.unstage(undone)
    noteMoving(this.checkout, undone)
    await this.install()
    return undone
  }

  async land(landing: Landing): Promise<Landed | Changed | Objection> {
    const {checkout, tip, nonce, isHooksWork} = this
    if (this.refs !== checkout.refsStamp(tip.branch)) await this.restoreGit()
    return this.afterCommit(await commitTask(checkout, {tip, nonce, landing, isHooksWork}))
  }

  endTry(): void {
    this.isHooksWork = false
  }

  protected async afterCommit(result: Landed | Changed | Objection): Promise<Landed | Changed | Objection> {
    if (result.kind === 'changed') this.isHooksWork = true
    if (result.kind === 'landed' && this.parked?.restored) await retire(this.checkout, this.branch)
    return result
  }

  async park(reason: string): Promise<Parking> {
    const changes = await this.restoreGit()
    const moved = await this.moveWork(this.tip.base, changes, reason)
    this.mark('idle')
    return {...moved, branch: moved.branch ?? this.parked?.branch}
  }

  /** With the task's work in the tree, a failure is the task's to mend, and its gates will say so. */
  protected async install(): Promise<void> {
    const result = await installIfStale(this.checkout)
    if (result?.kind === 'failed') this.checkout.run.emit(warning(`With the work of ${this.taskId}, ${result.how}.`))
  }

  private async resume(): Promise<void> {
    const {branch} = this
    this.mark('unsettled')
    this.parked = {branch, restored: await bringBack(this.checkout, branch)}
    this.mark('working')
    await this.install()
    // It may have been parked in the middle of a conflict.
    this.mayHoldConflicts = true
    const what = this.parked.restored
      ? 'is back in the tree'
      : 'conflicts with newer commits; the agent is pointed to it'
    this.checkout.run.emit(info(`The work parked on ${branch} ${what}.`))
  }

  /** Puts HEAD back on the checkpoint, with all of the agent's work as uncommitted changes, and lists those. */
  protected async restoreGit(): Promise<Change[]> {
    const {checkout, tip} = this
    const {base} = tip
    const {head, changes, agentCommits, gaveUpOperation} = await restoreBranch(
      checkout,
      tip,
      this.nonce,
      this.refs !== checkout.refsStamp(tip.branch),
    )
    this.agentCommits.push(...agentCommits)
    this.mayHoldConflicts ||= gaveUpOperation || changes.some(({conflicted}) => conflicted)
    if (tip.base !== base || agentCommits.length > 0) this.mark('working')
    if (head === tip.base) {
      this.refs = checkout.refsStamp(tip.branch)
      return changes
    }

    checkout.run.emit(warning(`The agent rewrote or left the history of ${tip.branch}, which has been put back.`))
    const {branch} = await this.moveWork(head, changes, 'The agent went back in history.')
    checkout.ourFiles.check({undoAll: true})
    if (branch) await this.resume()
    else this.mark('working')
    this.lostWork = branch !== undefined && !this.parked?.restored
    return (await checkout.status()).changes
  }

  private moveWork(from: string, changes: readonly Change[], reason: string): Promise<Parking> {
    const message = this.checkout.run.redact(`Park ${this.taskId}\n\n${cut(oneLine(reason), 500)}`)
    const {branch, agentCommits: alsoParents} = this
    return moveToBranch(this.checkout, {
      branch,
      from,
      to: this.tip.base,
      changes,
      alsoParents,
      message,
      onSaved: () => this.mark('unsettled'),
    })
  }

  /** With nothing in the tree, a stash or a side branch is the task's work. Returns whether it took one back. */
  private async takeBackMisplacedWork(treeIsEmpty: boolean): Promise<boolean> {
    const {checkout} = this
    const misplaced = await findMisplacedWork(checkout, this.tip.branch, this.nonce, [
      ...this.earlierStashes,
      ...this.agentCommits,
    ])
    this.agentCommits.push(...misplaced.map(({commit}) => commit))
    const taken = treeIsEmpty ? misplaced.shift() : undefined
    if (taken) {
      const args = taken.branch ? ['merge', '--squash', '--ff', taken.commit] : ['stash', 'apply', taken.commit]
      if (!(await checkout.git.attempt(args)).ok) misplaced.push(taken)
    }
    for (const found of misplaced) {
      checkout.run.emit(warning(`The agent left work outside the tree. To bring it back: ${commandToRestore(found)}`))
    }
    return taken !== undefined
  }

  private async whyUnfit(work: readonly Change[]): Promise<Cause | undefined> {
    const uncommittable = await findUncommittable(this.checkout, work)
    if (uncommittable.size > 0) return uncommittableCause(uncommittable)
    if (this.lostWork && work.length === 0) {
      return {kind: 'tree', summary: `The task's work is on ${this.branch}, and none of it is in the working tree.`}
    }
    const hasMarkers = ({path, submodule}: Change): boolean =>
      !submodule && /^<{7} /m.test(readText(join(this.checkout.git.root, path)) ?? '')
    const conflicts = this.mayHoldConflicts ? work.filter(hasMarkers).map(({path}) => path) : []
    return conflicts.length > 0
      ? {kind: 'tree', summary: `A merge was left half done, with conflict markers in ${someOf(conflicts)}.`}
      : undefined
  }

  protected mark(phase: TreeState['phase'], saved?: string): void {
    const task = {
      id: this.taskId,
      nonce: this.nonce,
      resumed: this.parked?.restored ?? false,
      agentCommits: this.agentCommits,
    }
    this.checkout.saveState({...this.tip, phase, saved, task})
  }
}
