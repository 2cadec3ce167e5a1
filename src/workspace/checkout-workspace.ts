import type {RunContext} from '../attempt/run-context'
import {info, warning} from '../model/events'
import {parkedBranch} from '../model/parked-branch'
import {Problem} from '../model/problem'
import type {RunEnd} from '../model/run-end'
import {cli} from '../model/text'
import {fileNames} from '../project/locate'
import {parkedBranches} from '../project/parked-work'
import type {TreeState} from '../project/recovery-record'
import type {Change} from '../system/git-status'
import type {Repository} from '../system/repository'
import {Checkout} from './checkout'
import {commitBookkeeping, commitOurFiles} from './commit/bookkeeping'
import {hookAgainstOurFiles} from './commit/commit-task'
import {checkCanCommit, checkTree, names} from './commit/preconditions'
import {findUncommittable} from './commit/uncommittable'
import {installIfStale, requireInstalled} from './dependencies'
import {moveToBranch, recoveredBranch} from './park/parking'
import {GitTree} from './tree/git-tree'
import type {Tip} from './tree/restore-branch'
import type {Tree, Workspace} from './workspace'

/** The user's own checkout: each task lands as one commit on its branch, or is parked. */
export class CheckoutWorkspace implements Workspace {
  readonly dir: string
  readonly tip: Tip
  /** The branches that may hold parked work, which spares asking git before each task. */
  private readonly parked: Set<string>

  private constructor(
    readonly checkout: Checkout,
    readonly branch: string,
    /** Whether the scaffold or the plan awaited a commit before this run wrote anything. */
    private readonly foundUncommitted: boolean,
  ) {
    this.dir = checkout.run.project.dir
    this.tip = {branch, base: ''}
    this.parked = parkedBranches(checkout.run.project)
  }

  /** Refuses, having changed nothing, a checkout in which tasks could not land. */
  static async check(
    run: RunContext,
    repository: Repository,
    options: {allowDirty: boolean; sampleMessage: string},
  ): Promise<CheckoutWorkspace> {
    const checkout = new Checkout(run, repository)
    const branch = await checkTree(checkout, options.allowDirty)
    await checkCanCommit(checkout, options.sampleMessage)
    const ours = checkout.bookkeeping((await checkout.status()).changes)
    // What a crashed run wrote belongs to the task that it was at.
    const isScaffold = ({path, isNew}: Change): boolean =>
      checkout.initEdits.has(path) || (isNew && path.endsWith(fileNames.plan))
    return new CheckoutWorkspace(checkout, branch, run.recovery.crashed ? ours.some(isScaffold) : ours.length > 0)
  }

  /** Makes the commit that the first task starts from. */
  async start(): Promise<void> {
    this.mark('idle')
    await this.saveUsersChanges()
    requireInstalled(await installIfStale(this.checkout))
  }

  /** The scaffold and the plan are a commit of their own. Returns why no task could land, if a hook refuses them. */
  async commitOurFiles(): Promise<RunEnd | undefined> {
    const {checkout, tip} = this
    const isFirst = !(await checkout.git.resolve(`HEAD:${checkout.home}`))
    const refusal = await commitOurFiles(checkout, isFirst ? `set up ${cli}` : 'update the plan')
    tip.base = await checkout.tipOf(tip.branch)
    this.mark('idle')
    return refusal ? hookAgainstOurFiles(refusal, []) : undefined
  }

  async open(baseline: () => Promise<RunEnd | undefined>): Promise<RunEnd | undefined> {
    const {project, emit} = this.checkout.run
    await this.start()
    this.mark('unsettled')
    if (!project.origin)
      emit(info("Until the run ends, this working tree is the agent's: edits that you make in it join a task."))
    const end = await baseline()
    await this.excludeLeftovers()
    this.mark('idle')
    return end ?? (this.foundUncommitted ? this.commitOurFiles() : undefined)
  }

  async begin(taskId: string): Promise<Tree> {
    const transaction = new GitTree(this.checkout, this.tip, taskId)
    await transaction.begin(this.noteBegun(taskId))
    return transaction
  }

  /** Returns whether the task may have parked work, as any may once it has been begun. */
  noteBegun(taskId: string): boolean {
    const branch = parkedBranch(taskId)
    const mayHaveWork = this.parked.has(branch)
    this.parked.add(branch)
    return mayHaveWork
  }

  /** Leaves the user a checkout whose dependencies fit it. */
  async dismiss(): Promise<void> {
    const {checkout} = this
    const result = checkout.run.project.origin ? undefined : await installIfStale(checkout)
    if (!result || result.kind === 'passed') return
    const why =
      result.kind === 'failed' ? result.how : `the run was stopped before \`${checkout.run.config.setup}\` was through`
    checkout.run.emit(
      warning(`The installed dependencies may not fit the lockfile: ${why}. The next build runs it again.`),
    )
  }

  async close(): Promise<void> {
    this.mark('idle')
    await commitOurFiles(this.checkout)
  }

  private mark(phase: TreeState['phase']): void {
    this.checkout.mark({...this.tip, phase})
  }

  /** Also makes the first commit of a new repository, since a task needs a checkpoint. */
  private async saveUsersChanges(): Promise<void> {
    const {head, changes} = await this.checkout.status()
    this.checkout.excludeFromWork([...(await findUncommittable(this.checkout, this.checkout.work(changes))).keys()])
    const dirty = this.checkout.work(changes)
    if (dirty.length > 0 || !head) {
      const title = dirty.length > 0 ? 'save uncommitted changes before the build' : 'start the repository'
      const refusal = await commitBookkeeping(
        this.checkout,
        title,
        changes,
        dirty.length > 0 ? dirty : this.checkout.bookkeeping(changes),
      )
      if (refusal) throw new Problem(refusal, 'Commit your changes yourself, then run the command again.')
      if (dirty.length > 0) this.checkout.run.emit(info(`Saved your changes in a commit of their own: ${names(dirty)}`))
    }
    this.tip.base = await this.checkout.tipOf(this.branch)
  }

  private async excludeLeftovers(): Promise<void> {
    const {checkout} = this
    const {run} = checkout
    const {changes} = await checkout.status()
    const left = checkout.work(changes).filter(({isNew}) => isNew)
    checkout.excludeFromWork(left.map(({path}) => path))
    const staying = changes.filter(({path}) => checkout.leftovers.has(path))
    if (staying.length > 0) {
      const whose = left.length > 0 ? 'The gates leave files behind. ' : ''
      run.emit(
        warning(
          `${whose}No task will commit these: ${names(staying)}. Add them to .gitignore, or new files like them will be committed.`,
        ),
      )
    }
    const rewritten = checkout.work(changes)
    if (rewritten.length === 0) return

    const message = `The gates rewrote ${names(rewritten)} before any task.`
    if (await commitBookkeeping(this.checkout, 'keep what the gates rewrote', changes, rewritten)) {
      const {base} = this.tip
      const move = {branch: recoveredBranch(run), from: base, to: base, alsoParents: [], message}
      await moveToBranch(checkout, {...move, changes: (await checkout.status()).changes})
      run.emit(warning(`${message} To bring that back: git cherry-pick ${move.branch}`))
    } else {
      this.tip.base = await checkout.tipOf(this.branch)
      run.emit(warning(`${message} That is now a commit of its own.`))
    }
  }
}
