import {info, warning} from '../model/events'
import type {RunEnd} from '../model/run-end'
import type {CheckoutWorkspace} from './checkout-workspace'
import {names} from './commit/preconditions'
import {noteMovingBetween} from './dependencies'
import {type Worker, WorkerTree} from './tree/worker-tree'
import type {Tree, Workspace} from './workspace'
import {copyMissing} from './worktrees/copy-our-files'
import {MergeQueue} from './worktrees/merge-queue'
import {
  addWorktree,
  excludeChanges,
  keepWorktree,
  prepareWorktree,
  removeWorktree,
  updateSubmodules,
} from './worktrees/worktrees'

/** Workers in worktrees that are used again from task to task, and one queue onto the run's branch. */
export class ParallelWorkspace implements Workspace {
  readonly branch: string
  private readonly queue: MergeQueue
  private readonly idle: Worker[] = []

  constructor(
    private readonly main: CheckoutWorkspace,
    private readonly size: number,
  ) {
    this.branch = main.branch
    this.queue = new MergeQueue(main.checkout, main.tip)
  }

  /** The first gates run in a worker, which shows at once if a worktree lacks what they need. */
  get dir(): string {
    return this.idle[0]?.checkout.run.project.dir ?? this.main.dir
  }

  async open(baseline: () => Promise<RunEnd | undefined>): Promise<RunEnd | undefined> {
    const {checkout} = this.main
    await this.main.start()
    checkout.isShared = !checkout.run.project.origin
    // Workers get the specs from a commit.
    const refusal = await this.main.commitOurFiles()
    if (refusal) return refusal
    const hooks = await checkout.git.hooksFolder()
    try {
      for (let number = 1; number <= this.size; number += 1) this.idle.push(await this.addWorker(number))
      const furnished = await Promise.allSettled(this.idle.map((worker) => this.prepareWorktree(worker, hooks)))
      for (const result of furnished) if (result.status === 'rejected') throw result.reason
    } catch (error) {
      await this.dismiss()
      throw error
    }
    checkout.run.emit(info(`Up to ${this.size} tasks run at once, each in a worktree.`))
    const end = await baseline()
    const first = this.idle[0]?.checkout
    const left = first ? await excludeChanges(first) : []
    if (left.length > 0)
      checkout.run.emit(warning(`The gates leave files behind, which no task will commit: ${names(left)}`))
    for (const worker of this.idle) for (const path of first?.leftovers ?? []) worker.checkout.leftovers.add(path)
    return end
  }

  async begin(taskId: string): Promise<Tree> {
    const worker = this.idle.shift()
    if (!worker) throw new Error('More tasks were begun than there are workers')
    const {base} = this.main.tip
    if (worker.tip.base !== base) {
      await noteMovingBetween(worker.checkout, worker.tip.base, base)
      await worker.checkout.git.run(['reset', '--hard', '--quiet', base])
      await updateSubmodules(worker.checkout)
    }
    worker.tip.base = base
    const transaction = new WorkerTree(worker, taskId, this.queue, (isStranded) => this.release(worker, isStranded))
    await transaction.begin(this.main.noteBegun(taskId))
    return transaction
  }

  /** Removes the workers, none of which has a task any more. */
  async dismiss(): Promise<void> {
    const {run, repository} = this.main.checkout
    const places = this.idle
      .splice(0)
      .map(({checkout, tip}) => ({root: checkout.git.root, branch: tip.branch, role: 'worker' as const}))
    await Promise.all(places.map((place) => removeWorktree(run, repository, place)))
    await this.main.dismiss()
  }

  close(): Promise<void> {
    return this.main.close()
  }

  private async addWorker(number: number): Promise<Worker> {
    const {checkout: main, tip} = this.main
    const branch = `ralph/worker/${main.run.id}-${number}`
    const checkout = await addWorktree(main, String(number), {branch, role: 'worker'}, tip.base)
    checkout.env = {RALPH_WORKER: String(number)}
    return {number, checkout, tip: {branch, base: tip.base}}
  }

  private async prepareWorktree({checkout}: Worker, hooks: string): Promise<void> {
    await prepareWorktree(checkout, hooks)
    copyMissing(this.main.checkout.run.project, checkout.run.project)
    checkout.run.recovery.update(checkout.git.root, {ready: true})
  }

  private release(worker: Worker, isStranded: boolean): void {
    const {run, git} = worker.checkout
    if (isStranded) keepWorktree(run, git.root)
    else this.idle.push(worker)
  }
}
