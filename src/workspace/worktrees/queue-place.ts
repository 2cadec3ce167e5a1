import type {Emit, EventOf} from '../../model/events'
import type {Objection} from '../../model/outcome'
import type {Report} from '../../model/queue'
import type {MergeQueue} from './merge-queue'

/** What the queue needs of a task's tree. */
export interface QueuedWork {
  /** Puts the work, as it was when it joined, on a commit. Without one, on the branch's tip. */
  mergeOnto(commit: string | undefined): Promise<{commit: string; isMerged: boolean} | Objection>
  /** Installs what the merged tree needs. */
  prepare(): Promise<void>
  /** Fixes what is to land, which the gates may have changed. Returns that as a commit. */
  seal(): Promise<string | Objection>
  /** Takes all out of the tree that is not the task's own work. */
  unmerge(): Promise<void>
}

/** One go at the gates, on top of all that stands ahead. */
export interface Round {
  /** Also aborts once what stands ahead has changed, after which nothing of this round counts. */
  stop: AbortSignal
  /** Whether the tree now holds other work than the task's. */
  isMerged: boolean
  /** Whether it rests on tasks that had not landed when it began. */
  isSpeculative: boolean
  conflict?: Objection
}

/** One task's stay in the merge queue. */
export class QueuePlace {
  private round = 0
  private stage?: EventOf<'queue-stage'>['stage']

  constructor(
    private readonly queue: MergeQueue,
    private readonly work: QueuedWork,
    private readonly id: string,
    private readonly emit: Emit,
  ) {
    queue.apply({kind: 'joined', id})
  }

  /** Waits for the task's turn, and merges its work. Undefined if it is stopped first. */
  async nextRound(stop?: AbortSignal): Promise<Round | undefined> {
    this.announce('queued')
    const turn = await this.queue.turnToMerge(this.id, stop)
    if (!turn) return undefined
    this.round = turn.round
    const round = {stop: AbortSignal.any([turn.outdated, stop ?? turn.outdated]), isSpeculative: Boolean(turn.onto)}
    const merge = await this.work.mergeOnto(turn.onto)
    if ('kind' in merge) return {...round, isMerged: true, conflict: merge}
    this.report({kind: 'merged', commit: merge.commit})
    this.announce('gating')
    await this.work.prepare()
    return {...round, isMerged: merge.isMerged}
  }

  /** The checks have passed. Returns why the work cannot be committed all the same. */
  async pass(): Promise<Objection | undefined> {
    const commit = await this.work.seal()
    if (typeof commit !== 'string') return commit
    this.report({kind: 'passed', commit})
    return undefined
  }

  /** Waits until all that stands ahead has landed, which makes the round's result final. False if the round ends first. */
  async confirm({stop}: Round, objection: Objection | undefined): Promise<boolean> {
    if (stop.aborted) return false
    if (objection) this.report({kind: 'failed'})
    if (!this.queue.isAtHead(this.id)) this.announce('queued')
    const isFinal = await this.queue.turnToLand(this.id, stop)
    if (isFinal && !objection) this.announce('landing')
    return isFinal
  }

  /** Keeps the place, and asks for another round. */
  startOver(): void {
    this.report({kind: 'outdated'})
  }

  /** May be called again. */
  async leave(how: 'landed' | 'left' = 'left'): Promise<void> {
    if (this.stage === 'left') return
    this.announce('left')
    this.queue.apply({kind: how, id: this.id})
    await this.work.unmerge()
  }

  private report(report: Report): void {
    this.queue.apply({...report, id: this.id, round: this.round})
  }

  private announce(stage: EventOf<'queue-stage'>['stage']): void {
    if (stage !== this.stage) this.emit({type: 'queue-stage', taskId: this.id, stage})
    this.stage = stage
  }
}
