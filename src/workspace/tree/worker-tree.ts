import {join} from 'node:path'
import {warning} from '../../model/events'
import {type Objection, rejected} from '../../model/outcome'
import {Problem} from '../../model/problem'
import {someOf} from '../../model/text'
import {shown} from '../../project/locate'
import {foldersOf} from '../../system/file-names'
import {GitFailure} from '../../system/git'
import type {Change} from '../../system/git-status'
import {unlockPaths} from '../../system/odd-files'
import type {Checkout} from '../checkout'
import {uncommittableCause} from '../commit/commit-task'
import {findUncommittable} from '../commit/uncommittable'
import {noteMovingBetween} from '../dependencies'
import {commitTree, saveTree} from '../park/parking'
import {clearTheWay} from '../user-owned/in-the-way'
import type {Candidate, MergeQueue} from '../worktrees/merge-queue'
import {resetWorktree, updateSubmodules} from '../worktrees/worktrees'
import {GitTree} from './git-tree'
import type {Tip} from './restore-branch'
import type {Changed, Landed, Landing, Parking} from './tree'

export interface Worker {
  number: number
  checkout: Checkout
  /** Its own branch, at the commit that its task began from. */
  tip: Tip
}

/** The run's checkout may hold a part of the work, so no other task can land there. */
function asRunsFault(error: unknown): never {
  throw error instanceof GitFailure ? new Problem(error.message, error.nextStep, error.exitCode) : error
}

/** Whether one side has a file where the other has a folder. */
function clash(ours: readonly string[], theirs: readonly string[]): boolean {
  const isBelow = (paths: readonly string[], files: ReadonlySet<string>): boolean =>
    paths.some((path) => foldersOf(path).some((folder) => files.has(folder)))
  return isBelow(ours, new Set(theirs)) || isBelow(theirs, new Set(ours))
}

/** A task in a worker's worktree. It lands through the merge queue, on the tip as it is by then. */
export class WorkerTree extends GitTree {
  override readonly worker: number
  /** Set from the first call of `land` to the end of the try. */
  private endTurn?: () => void
  private readonly keptEdits = new Set<string>()

  constructor(
    {number, checkout, tip}: Worker,
    taskId: string,
    private readonly queue: MergeQueue,
    /** Called once the task is out of the worktree, or with true if some of it cannot leave. */
    private readonly release: (isStranded: boolean) => void,
  ) {
    super(checkout, tip, taskId)
    this.worker = number
  }

  override async land(landing: Landing): Promise<Landed | Changed | Objection> {
    const candidate = await this.candidate()
    if ('kind' in candidate) return candidate
    // Made before our turn, since the queue is what a parallel run waits for.
    const saved = this.endTurn ? undefined : await this.snapshot(candidate)
    this.endTurn ??= await this.queue.takeTurn()
    // Asked each time, since the user may commit while the gates run.
    const target = await this.queue.currentTip()
    if (target !== this.tip.base)
      return this.moveOnto(target, saved ?? (await this.snapshot(candidate)), candidate.files)

    const result = await this.queue.commit(candidate, landing, this.isHooksWork).catch(asRunsFault)
    // Hooks run in the run's checkout, and the checks here.
    if (result.kind === 'changed') await this.checkout.git.restore(result.source, result.paths)
    await this.afterCommit(result)
    if (result.kind === 'landed') this.release(false)
    return result
  }

  override endTry(): void {
    super.endTry()
    this.endTurn?.()
    this.endTurn = undefined
  }

  override async park(reason: string): Promise<Parking> {
    const parking = await super.park(reason)
    this.release(parking.stranded.length > 0)
    return parking
  }

  /** Merges the work with what has landed meanwhile. */
  private async moveOnto(target: string, saved: string, files: readonly string[]): Promise<Changed | Objection> {
    const {checkout, tip, branch} = this
    const snapshot = {branch, base: tip.base, alsoParents: [], message: `Park ${this.taskId}`}
    this.mark('unsettled', saved)
    await noteMovingBetween(checkout, tip.base, target)
    const landed = await checkout.git.pathsBetween(tip.base, target)
    await clearTheWay(checkout, landed)
    // Where the two touch different files, a checkout carries the work over in one step. In a clash it drops ours unasked.
    let merge = clash(files, landed)
      ? undefined
      : await checkout.git.attempt(['checkout', '--quiet', '-B', tip.branch, target])
    if (!merge?.ok) {
      await resetWorktree(checkout, target)
      merge = await checkout.git.attempt(['cherry-pick', '--no-commit', saved])
    }
    await updateSubmodules(checkout)
    tip.base = target
    if (!merge.ok) {
      // The tree now holds it with conflict markers at best.
      await saveTree(checkout, `${saved}^{tree}`, snapshot)
      this.parked ??= {branch, restored: true}
    }
    this.mark('working')
    this.refs = checkout.refsStamp(tip.branch)
    await this.install()
    if (!merge.ok) {
      const conflicts = (await checkout.status()).changes.filter(({conflicted}) => conflicted).map(({path}) => path)
      this.mayHoldConflicts = true
      this.lostWork = conflicts.length === 0
      const summary = `The work conflicts with a task that landed meanwhile${this.lostWork ? '' : `, in ${someOf(conflicts)}`}. Resolve that, keeping both.`
      return rejected('merge', summary, `${merge.stdout}\n${this.lostWork ? merge.stderr : ''}`)
    }
    return {kind: 'changed', by: 'merge'}
  }

  private snapshot({tree}: Candidate): Promise<string> {
    return commitTree(this.checkout, tree, [this.tip.base], `Park ${this.taskId}`)
  }

  /** Our files are those of the run's checkout, so an edit to a worker's copy of them cannot land. */
  private keepEditsToOurFiles(changes: readonly Change[]): void {
    const {run, git, home} = this.checkout
    for (const {path} of this.checkout.bookkeeping(changes).filter((change) => !this.keptEdits.has(change.path))) {
      this.keptEdits.add(path)
      const copy = run.logs.keepFile(`undone/${path.slice(home.length)}`, join(git.root, path))
      run.emit(
        warning(
          `${this.taskId} edited ${path}, which a parallel task cannot change. The edited copy is ${shown(copy)}`,
        ),
      )
    }
  }

  private async candidate(): Promise<Candidate | Objection> {
    const {checkout, taskId, nonce} = this
    const changes = await this.restoreGit()
    const work = checkout.work(changes)
    this.keepEditsToOurFiles(changes)
    const uncommittable = await findUncommittable(checkout, work)
    if (uncommittable.size > 0) return {kind: 'rejected', cause: uncommittableCause(uncommittable)}
    // A read-only folder would keep git from merging this work with others.
    unlockPaths(
      checkout.git.root,
      work.map(({path}) => path),
    )
    await checkout.stage(changes, work)
    return {taskId, nonce, tree: await checkout.git.run(['write-tree']), files: work.map(({path}) => path)}
  }
}
