import {randomBytes} from 'node:crypto'
import {info} from '../../model/events'
import {type Outcome, rejected} from '../../model/outcome'
import {parkedBranch} from '../../model/parked-branch'
import {cut, oneLine} from '../../model/text'
import type {Change} from '../../system/git-status'
import type {ParkedWork} from '../../templates/prompts'
import type {Inspection, Landing, Transaction} from '../workspace'
import {latestUserCommit, reflogAction} from './authorship'
import type {Checkout} from './checkout'
import {bringBack, retire, saveWork} from './parking'
import {restoreTree} from './restore'

/** The branch that a run builds on, and the commit that the next task starts from. */
export interface Tip {
  readonly branch: string
  base: string
}

const nonceTrailer = 'Ralph-Nonce'

export class GitTransaction implements Transaction {
  parked?: ParkedWork
  landed?: {commit: string; files: string[]}
  private readonly nonce = randomBytes(6).toString('hex')
  readonly env = {GIT_REFLOG_ACTION: reflogAction(this.nonce)}
  private readonly agentCommits: string[] = []

  constructor(
    private readonly checkout: Checkout,
    private readonly tip: Tip,
    private readonly taskId: string,
  ) {}

  async resume(): Promise<void> {
    const branch = parkedBranch(this.taskId)
    this.parked = {branch, restored: await bringBack(this.checkout, branch)}
    const what = this.parked.restored
      ? 'is back in the tree'
      : 'conflicts with newer commits; the agent is pointed to it'
    this.checkout.run.emit(info(`The work parked on ${branch} ${what}.`))
  }

  async inspect(): Promise<Inspection> {
    const changes = await this.regain()
    this.checkout.run.ourFiles.check()
    return {hasWork: this.checkout.work(changes).length > 0}
  }

  async land(landing: Landing): Promise<Outcome> {
    const {checkout} = this
    checkout.run.ourFiles.check()
    landing.record()
    try {
      const changes = await this.regain()
      const work = checkout.work(changes)
      await checkout.stage(changes, [...work, ...checkout.bookkeeping(changes)])
      const result = await checkout.commit(landing.message({[nonceTrailer]: this.nonce}))
      // A commit that was ended in a late hook has landed all the same.
      if (result.kind !== 'passed' && !(await this.hasLanded())) {
        if (result.kind === 'stopped') return {kind: 'interrupted'}
        return rejected('hook', `The commit ${result.how}, most likely in a git hook.`, result.output)
      }
      this.tip.base = await checkout.head()
      this.landed = {commit: this.tip.base, files: work.map(({path}) => path)}
    } finally {
      if (!this.landed) landing.unrecord()
    }
    if (this.parked?.restored) await retire(checkout, this.parked.branch)
    return {kind: 'verified'}
  }

  async park(reason: string): Promise<string | undefined> {
    const {checkout} = this
    const changes = await this.regain()
    const work = checkout.work(changes)
    const branch = parkedBranch(this.taskId)
    if (work.length === 0) return this.parked?.branch
    const message = `Park ${this.taskId}\n\n${cut(oneLine(reason), 500)}`
    const saved = await saveWork(checkout, {
      branch,
      base: this.tip.base,
      changes,
      work,
      alsoParents: this.agentCommits,
      message,
    })
    await restoreTree(checkout, {to: this.tip.base, saved})
    return branch
  }

  /** Puts HEAD back on the checkpoint, with the agent's commits turned into uncommitted changes, and lists those. */
  private async regain(): Promise<Change[]> {
    const {checkout, tip} = this
    const {head, changes} = await checkout.status()
    if (!head || head === tip.base) return changes
    tip.base = (await latestUserCommit(checkout.git, tip.branch, tip.base, this.nonce)) ?? tip.base
    if (head === tip.base) return changes
    this.agentCommits.push(head)
    await checkout.git.run(['update-ref', '-m', this.env.GIT_REFLOG_ACTION, 'HEAD', tip.base])
    return (await checkout.status()).changes
  }

  private async hasLanded(): Promise<boolean> {
    const range = `${this.tip.base}..refs/heads/${this.tip.branch}`
    return Boolean(await this.checkout.git.ask(['rev-list', `--grep=^${nonceTrailer}: ${this.nonce}$`, range, '--']))
  }
}
