import {info, warning} from '../../model/events'
import {parallelGates} from '../../project/parallel-gates'
import type {Checkout, WorkspaceContext} from '../checkout'
import {names} from '../commit/preconditions'
import {install, noteMovingBetween, requireInstalled} from '../dependencies'
import type {Tip} from '../tree/restore-branch'
import {type Worker, WorkerTree} from '../tree/worker-tree'
import {clearTheWay} from '../user-owned/in-the-way'
import {copyMissing} from './copy-our-files'
import {MergeQueue} from './merge-queue'
import {RunBranch} from './run-branch'
import {
  addWorktree,
  excludeChanges,
  fillWorktree,
  keepWorktree,
  openWorker,
  removeWorktree,
  resetWorktree,
  updateSubmodules,
} from './worktrees'

/** Worktrees that are used again from task to task, and one queue onto the run's branch. */
export class Workers {
  private readonly queue: MergeQueue
  private readonly branch: RunBranch
  private readonly idle: Worker[] = []

  constructor(
    private readonly run: WorkspaceContext,
    private readonly main: Checkout,
    private readonly tip: Tip,
  ) {
    this.queue = new MergeQueue(parallelGates(run.config))
    this.branch = new RunBranch(main, tip)
  }

  /** Returns the first one's folder. Gates that run there show at once if a worktree lacks what they need. */
  async add(count: number): Promise<string> {
    for (let number = 1; number <= count; number += 1) this.idle.push(await this.addWorker(number))
    const all = [...this.idle]
    for (const worker of all)
      worker.checkout.userOwned.refs.othersAtWork = () =>
        all.flatMap((other) => (other === worker || this.idle.includes(other) ? [] : other.checkout.userOwned.refs))
    const prepared = await Promise.allSettled(this.idle.map(({checkout}) => this.prepare(checkout)))
    for (const result of prepared) if (result.status === 'rejected') throw result.reason
    this.run.emit(info(`Up to ${count} tasks run at once, each in a worktree.`))
    return (this.idle[0]?.checkout ?? this.main).project.dir
  }

  async excludeLeftovers(): Promise<void> {
    const first = this.idle[0]?.checkout
    const left = first ? await excludeChanges(first) : []
    if (left.length > 0)
      this.run.emit(warning(`The gates leave files behind, which no task will commit: ${names(left)}`))
    const outputFolders = (await first?.ignored())?.filter((path) => path.endsWith('/')) ?? []
    for (const {checkout} of this.idle) {
      for (const path of first?.leftovers ?? []) checkout.leftovers.add(path)
      for (const path of outputFolders) checkout.userOwned.ignored.oldFolders.add(path)
    }
  }

  async treeFor(taskId: string): Promise<WorkerTree> {
    const worker = this.idle.shift()
    if (!worker) throw new Error('More tasks were begun than there are workers')
    const {checkout, tip} = worker
    const {base} = this.tip
    if (tip.base !== base) {
      await noteMovingBetween(checkout, tip.base, base)
      await clearTheWay(checkout, await checkout.git.pathsBetween(tip.base, base))
      await resetWorktree(checkout, base)
      await updateSubmodules(checkout)
    }
    tip.base = base
    return new WorkerTree(worker, taskId, this.queue, this.branch, (isStranded) =>
      isStranded ? keepWorktree(this.run, checkout.git.root) : void this.idle.push(worker),
    )
  }

  /** Removes the ones that have no task. */
  async remove(): Promise<void> {
    const places = this.idle
      .splice(0)
      .map(({checkout, tip}) => ({root: checkout.git.root, branch: tip.branch, role: 'worker' as const}))
    await Promise.all(places.map((place) => removeWorktree(this.run, this.main.repository, place)))
  }

  private async addWorker(number: number): Promise<Worker> {
    const {run, main, tip} = this
    const branch = `ralph/worker/${run.id}-${number}`
    const root = await addWorktree(run, String(number), {branch, role: 'worker'}, tip.base)
    return {
      number,
      checkout: openWorker(run, main, root, {RALPH_WORKER: String(number)}),
      tip: {branch, base: tip.base},
    }
  }

  private async prepare(checkout: Checkout): Promise<void> {
    await fillWorktree(checkout)
    copyMissing(this.main.project, checkout.project)
    requireInstalled(await install(checkout))
    this.run.recovery.update(checkout.git.root, {ready: true})
  }
}
