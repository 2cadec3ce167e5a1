import {info, warning} from '../../model/events'
import {cut, oneLine, someOf} from '../../model/text'
import {
  forgetWatched,
  type RedGates,
  saveWatched,
  type WatchedBranch,
  watchedBranches,
} from '../../project/watched-branches'
import type {Checkout} from '../checkout'
import {findHook} from '../commit/git-hooks'

const anyLanding = '--grep=^Ralph-Nonce: '

/**
 * Knows up to which commit a branch has passed the gates. It notes what is checked and not what is unchecked, so that a
 * commit which nobody saw arrive, as during a crash, is unchecked too.
 */
export class BranchWatch {
  private state: WatchedBranch
  /** Each commit that has been `own`. A worker may still be on an earlier one. */
  private readonly accountedFor = new Set<string>()
  private readonly announced = new Set<string>()
  /** Other branches whose unchecked commits this one holds, with their tips. */
  private readonly inherited = new Map<string, string>()
  private seen?: {refs: string; tip: string}
  private hasBegun = false

  constructor(
    readonly checkout: Checkout,
    readonly branch: string,
  ) {
    this.state = {branch, checked: '', own: ''}
  }

  get checked(): string {
    return this.state.checked
  }

  get own(): string {
    return this.state.own
  }

  get red(): RedGates | undefined {
    return this.state.red
  }

  /** Takes over what earlier runs left unchecked, on this branch or on one that it has commits of. */
  async begin(): Promise<void> {
    const {branch} = this
    const {git, repository} = this.checkout
    const tip = await this.tip()
    let state: WatchedBranch = {branch, checked: tip, own: tip}
    for (const earlier of tip ? watchedBranches(repository) : []) {
      const last = earlier.last ?? (await git.resolve(`refs/heads/${earlier.branch}`))
      // On the branch itself, a commit stays unchecked when it is amended or rebased.
      const shared = earlier.branch === branch ? tip : last && (await git.ask(['merge-base', tip, last]))
      if (!shared || (await git.isAncestor(shared, earlier.checked))) continue
      if (earlier.branch !== branch && last) this.inherited.set(earlier.branch, last)
      const older = async (key: 'checked' | 'own'): Promise<string> =>
        (await git.ask(['merge-base', state[key], earlier[key]])) ?? ''
      state = {branch, checked: await older('checked'), own: await older('own'), red: earlier.red}
    }
    this.hasBegun = true
    this.update(state)
    this.checkout.afterBookkeeping = (holdsWork) => this.noteBookkeeping(holdsWork)
  }

  /** Starts no process while the refs are as they were. */
  async tip(): Promise<string> {
    const refs = this.checkout.refsStamp(this.branch)
    if (refs !== this.seen?.refs)
      this.seen = {refs, tip: (await this.checkout.git.resolve(`refs/heads/${this.branch}`)) ?? ''}
    return this.seen.tip
  }

  /** False for a commit that holds somebody else's, on which the gates have not passed. */
  accountsFor(commit: string): boolean {
    return this.accountedFor.has(commit)
  }

  /** The gates have passed on this commit. */
  pass(commit: string, red: RedGates): void {
    this.update({checked: commit, own: commit, red})
  }

  /** The run builds on this commit, but may not push it. */
  adopt(commit: string): void {
    this.update({own: commit})
  }

  /** A run has committed on `base`. `red` is how the gates stand on the result, and is missing unless they passed. */
  async noteLanding(base: string, tip: string, red?: RedGates): Promise<void> {
    const {git, run} = this.checkout
    this.seen = {refs: this.checkout.refsStamp(this.branch), tip}
    // The hook may have committed on top of ours.
    const hasHook = await findHook(git, 'post-commit')
    const commit = hasHook ? await git.run(['rev-list', '-1', anyLanding, tip, '--']) : tip
    if (!red) return this.accountsFor(base) ? this.adopt(commit) : this.announce(base)
    const below = this.accountsFor(base) ? [] : await this.foreign(base)
    this.pass(commit, red)
    if (below.length > 0)
      run.emit(info(`Committed on ${this.branch} during a run, and checked with the task on top: ${someOf(below)}.`))
  }

  /** The commits up to `tip` that are not a run's own, as the user is shown them. */
  async foreign(tip: string): Promise<string[]> {
    const range = this.own ? `${this.own}..${tip}` : tip
    const log = await this.checkout.git.ask(['log', '--format=%h %s', '--invert-grep', anyLanding, range, '--'])
    return (log ?? '').split('\n').flatMap((line) => (line ? `${cut(oneLine(line), 70).replace(' ', ' "')}"` : []))
  }

  /** Tells the user of each commit once. */
  async announce(tip: string): Promise<void> {
    if (this.accountsFor(tip)) return
    const fresh = (await this.foreign(tip)).filter((commit) => !this.announced.has(commit))
    for (const commit of fresh) this.announced.add(commit)
    if (fresh.length === 0) return
    const text = `Committed on ${this.branch} during a run, and not checked yet: ${someOf(fresh)}. No run pushes that until the gates have passed on it.`
    this.checkout.run.emit(warning(text))
  }

  /** The newest commit on the branch that may be pushed, and whether that is its tip. */
  async pushable(): Promise<{commit?: string; isTip: boolean}> {
    const tip = await this.freshTip()
    const commit = tip === this.checked ? tip : await this.checkout.git.ask(['merge-base', tip, this.checked])
    return {commit: commit || undefined, isTip: commit === tip}
  }

  /** Leaves a record only if something is unchecked. */
  async end(): Promise<void> {
    if (!this.hasBegun) return
    const {git, repository} = this.checkout
    this.checkout.afterBookkeeping = undefined
    for (const [branch, last] of this.inherited) {
      const now = await git.resolve(`refs/heads/${branch}`)
      if ((now ?? last) === last && (await git.isAncestor(last, this.checked))) forgetWatched(repository, branch)
    }
    if ((await this.pushable()).isTip) return forgetWatched(repository, this.branch)
    const last = await this.tip()
    this.update({last})
    await this.announce(last)
  }

  private freshTip(): Promise<string> {
    this.seen = undefined
    return this.tip()
  }

  /** A commit of our files alone is as checked as its parent. */
  private async noteBookkeeping(holdsWork: boolean): Promise<void> {
    const refs = this.checkout.refsStamp(this.branch)
    const line = await this.checkout.git.run(['rev-list', '--parents', '-1', 'HEAD', '--'])
    const [commit = '', parent = ''] = line.split(' ')
    if (parent !== this.own) return
    this.update({own: commit, checked: parent === this.checked && !holdsWork ? commit : this.checked})
    this.seen = {refs, tip: commit}
  }

  private update(changes: Partial<WatchedBranch>): void {
    this.state = {...this.state, ...changes}
    this.accountedFor.add(this.state.own)
    saveWatched(this.checkout.repository, this.state)
  }
}

/** For a run that commits nothing itself. Its agent still can. */
export async function watchCurrentBranch(checkout: Checkout): Promise<BranchWatch | undefined> {
  const branch = await checkout.git.run(['branch', '--show-current'])
  return branch ? new BranchWatch(checkout, branch) : undefined
}
