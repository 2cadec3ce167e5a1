import {type Outcome, rejected} from '../../model/outcome'
import {someOf} from '../../model/text'
import type {Landing, Parking} from '../workspace'
import type {Checkout} from './checkout'
import {findHazards} from './hazards'
import {hazardCause} from './landing'
import type {Candidate, MergeQueue} from './merge-queue'
import {commitTree, retire, saveTree} from './parking'
import type {Tip} from './reclaim'
import {GitTransaction} from './transaction'
import {updateSubmodules} from './worktrees'

export interface Worker {
  number: number
  checkout: Checkout
  /** Its own branch, at the commit that its task began from. */
  tip: Tip
}

/** A task in a worker's worktree. It lands through the merge queue, on the tip as it is by then. */
export class WorkerTransaction extends GitTransaction {
  readonly worker: number
  readonly dir: string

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
    this.env.RALPH_WORKER = String(number)
  }

  override async land(landing: Landing): Promise<Outcome> {
    const first = await this.candidate()
    if (!('tree' in first)) return first
    const result = await this.queue.turn(async (target) => {
      const candidate = target === this.tip.base ? first : await this.moveOnto(target, first.tree, landing)
      return 'tree' in candidate ? this.queue.commit(candidate, landing) : candidate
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
  private async moveOnto(target: string, tree: string, landing: Landing): Promise<Candidate | Outcome> {
    const {checkout, tip, branch} = this
    const snapshot = {branch, base: tip.base, alsoParents: [], message: `Park ${this.taskId}`}
    const saved = await commitTree(checkout, tree, [tip.base], snapshot.message)
    this.mark('unsettled', saved)
    await checkout.git.run(['reset', '--hard', '--quiet', target])
    await updateSubmodules(checkout)
    tip.base = target
    const merge = await checkout.git.attempt(['cherry-pick', '--no-commit', saved])
    if (!merge.ok) {
      // The tree now holds it with conflict markers at best.
      await saveTree(checkout, tree, snapshot)
      this.parked ??= {branch, restored: true}
    }
    this.mark('working')
    this.refs = checkout.refsStamp(tip.branch)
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

  private async candidate(): Promise<Candidate | Outcome> {
    const {checkout, taskId, nonce} = this
    const changes = await this.regain()
    const work = checkout.work(changes)
    const hazards = await findHazards(checkout, work)
    if (hazards.size > 0) return {kind: 'rejected', cause: hazardCause(hazards)}
    await checkout.stage(changes, work)
    return {taskId, nonce, tree: await checkout.git.run(['write-tree']), files: work.map(({path}) => path)}
  }
}
