import {join} from 'node:path'
import {warning} from '../../model/events'
import {type Outcome, rejected} from '../../model/outcome'
import {someOf} from '../../model/text'
import {shown} from '../../project/locate'
import {readText} from '../../system/files'
import type {Change} from '../../system/git-status'
import type {Checkout} from '../checkout'
import {uncommittableCause} from '../commit/commit-task'
import {findUncommittable} from '../commit/uncommittable'
import {noteMovingBetween} from '../dependencies'
import {commitTree, retire, saveTree} from '../park/parking'
import type {Landing, Parking} from '../workspace'
import type {Candidate, MergeQueue} from '../worktrees/merge-queue'
import {updateSubmodules} from '../worktrees/worktrees'
import {GitTree} from './git-tree'
import type {Tip} from './restore-branch'

export interface Worker {
  number: number
  checkout: Checkout
  /** Its own branch, at the commit that its task began from. */
  tip: Tip
}

/** A task in a worker's worktree. It lands through the merge queue, on the tip as it is by then. */
export class WorkerTree extends GitTree {
  readonly worker: number
  readonly dir: string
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
    this.dir = checkout.run.project.dir
    Object.assign(this.env, checkout.env)
  }

  override async land(landing: Landing): Promise<Outcome> {
    const first = await this.candidate()
    if (!('tree' in first)) return first
    // Made before our turn, since the queue is what a parallel run waits for.
    const saved = await this.snapshot(first)
    const result = await this.queue.turn(async () => {
      let candidate: Candidate | Outcome = first
      // Asked again after each merge, since the user may commit while the gates run.
      while ('tree' in candidate) {
        const target = await this.queue.currentTip()
        if (target === this.tip.base)
          return this.queue.commit(candidate, landing, (tree, mended) => this.takeRewrites(tree, mended, landing))
        candidate = await this.moveOnto(target, candidate === first ? saved : await this.snapshot(candidate), landing)
      }
      return candidate
    })
    if (!('commit' in result)) return result
    this.landed = result
    if (this.parked?.restored) await retire(this.checkout, this.branch)
    this.release(false)
    return {kind: 'verified'}
  }

  override async park(reason: string): Promise<Parking> {
    const parking = await super.park(reason)
    this.release(parking.stranded.length > 0)
    return parking
  }

  /** Merges the work with what has landed meanwhile, and has the gates judge the two together. */
  private async moveOnto(target: string, saved: string, landing: Landing): Promise<Candidate | Outcome> {
    const {checkout, tip, branch} = this
    const snapshot = {branch, base: tip.base, alsoParents: [], message: `Park ${this.taskId}`}
    this.mark('unsettled', saved)
    await noteMovingBetween(checkout, tip.base, target)
    // Where the two touch different files, a checkout carries the work over in one step.
    let merge = await checkout.git.attempt(['checkout', '--quiet', '-B', tip.branch, target])
    if (!merge.ok) {
      await checkout.git.run(['reset', '--hard', '--quiet', target])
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
    const outcome = await landing.recheck()
    if (outcome.kind === 'verified') return this.candidate()
    if (outcome.kind !== 'rejected') return outcome
    return rejected(
      'merge',
      `${outcome.cause.summary} together with a task that landed meanwhile.`,
      outcome.cause.detail,
    )
  }

  /** Hooks run in the run's checkout, and the gates here. */
  private async takeRewrites(tree: string, mended: readonly string[], landing: Landing): Promise<Outcome> {
    const args = [
      'restore',
      `--source=${tree}`,
      '--staged',
      '--worktree',
      '--pathspec-from-file=-',
      '--pathspec-file-nul',
    ]
    await this.checkout.git.run(args, {input: mended.join('\0')})
    return landing.recheck()
  }

  private snapshot({tree}: Candidate): Promise<string> {
    return commitTree(this.checkout, tree, [this.tip.base], `Park ${this.taskId}`)
  }

  /** Our files are those of the run's checkout, so an edit to a worker's copy of them cannot land. */
  private keepEditsToOurFiles(changes: readonly Change[]): void {
    const {run, git, home} = this.checkout
    for (const {path} of this.checkout.bookkeeping(changes).filter((change) => !this.keptEdits.has(change.path))) {
      this.keptEdits.add(path)
      const copy = run.logs.keep(`undone/${path.slice(home.length)}`, readText(join(git.root, path)) ?? '')
      run.emit(
        warning(
          `${this.taskId} edited ${path}, which a parallel task cannot change. The edited copy is ${shown(copy)}`,
        ),
      )
    }
  }

  private async candidate(): Promise<Candidate | Outcome> {
    const {checkout, taskId, nonce} = this
    const changes = await this.regain()
    const work = checkout.work(changes)
    this.keepEditsToOurFiles(changes)
    const uncommittable = await findUncommittable(checkout, work)
    if (uncommittable.size > 0) return {kind: 'rejected', cause: uncommittableCause(uncommittable)}
    await checkout.stage(changes, work)
    return {taskId, nonce, tree: await checkout.git.run(['write-tree']), files: work.map(({path}) => path)}
  }
}
