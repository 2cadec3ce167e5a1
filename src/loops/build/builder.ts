import type {AgentPool} from '../../attempt/agent-pool'
import {cancellable} from '../../attempt/run-context'
import {tryUntilSettled, whyBeginNothing} from '../../attempt/tries'
import {type Gates, withKnownFailures} from '../../checks/gates/gates'
import {type Counts, countTasks, type PlacedTask, tasksOf} from '../../model/plan'
import type {PlanRequest, Receipt} from '../../model/requests'
import type {RunEnd} from '../../model/run-end'
import {cli, someOf} from '../../model/text'
import type {Workspace} from '../../workspace/workspace'
import type {Loop} from '../loop'
import {Audits} from './audits'
import {NextWork, type Piece} from './next-work'
import {type BuildOptions, endOfWork, progressOf} from './scope'
import {BuildSteering} from './steering'
import {type BuildTools, TaskJob} from './task-job'
import {TaskPool} from './task-pool'

export class Builder implements Loop {
  readonly opening: Loop['opening']
  private readonly steering: BuildSteering
  private readonly audits?: Audits
  private readonly nextWork: NextWork

  constructor(
    private readonly tools: BuildTools,
    private readonly workspace: Workspace,
    private readonly options: BuildOptions,
    tally: {done: number; total: number},
    auditor?: AgentPool,
  ) {
    this.opening = {branch: workspace.branch, ...tally}
    this.steering = new BuildSteering(tools, options)
    this.audits = auditor && new Audits(tools, auditor, workspace, this.steering)
    this.nextWork = new NextWork(tools, options, this.steering, this.audits)
  }

  async go(): Promise<RunEnd> {
    const {nextWork, steering, workspace, options} = this
    const {run, store, gates} = this.tools
    run.ourFiles.watch()
    nextWork.open()
    if (!nextWork.next() && !nextWork.awaitsAnswers) return endOfWork(store.plan, options)
    const refusal = await workspace.open(() => gates.takeBaseline(workspace.dir))
    if (refusal) return this.finish(refusal)

    // A red gate is one task's to mend, so the others wait for it.
    const pool = new TaskPool(run.control, () => (gates.duty.length > 0 ? 1 : options.parallel))
    while (await pool.awaitTurn()) {
      steering.takeSteeringFile()
      const piece = nextWork.next(pool.ids)
      const halt = piece && whyBeginNothing(run)
      if (halt) pool.close(halt)
      else if (piece) pool.start(piece.id, (faulted) => this.carryOut(piece, faulted))
      else if (pool.ids.size > 0) await pool.awaitNews()
      else if (!nextWork.awaitsAnswers) pool.close(endOfWork(store.plan, options))
      else {
        const gaveUp = await steering.awaitAnswers()
        if (gaveUp) pool.close(gaveUp)
      }
    }
    return this.finish(await pool.drain())
  }

  counts(): Counts {
    return countTasks(tasksOf(this.tools.store.plan))
  }

  obey(request: PlanRequest): Receipt {
    return this.steering.obey(request)
  }

  /** Returns why the run ends there, if it does. */
  private async carryOut(piece: Piece, faulted: AbortSignal): Promise<RunEnd | undefined> {
    return piece.kind === 'audit' ? this.audits?.conduct(piece.spec, faulted) : this.build(piece.placed, faulted)
  }

  private async build(placed: PlacedTask, faulted: AbortSignal): Promise<RunEnd | undefined> {
    const {agentPool, store, gates} = this.tools
    const {id} = placed.task
    const {result: verdict, cancelled} = await this.steering.during(id, async (signal) => {
      const run = cancellable(this.tools.run, AbortSignal.any([signal, faulted]))
      const transaction = await this.workspace.begin(id)
      const job = new TaskJob({...this.tools, run}, placed, transaction, transaction.dir ?? this.workspace.dir)
      return job.settle(await tryUntilSettled(run, agentPool, job), progressOf(store.plan, this.options))
    })
    if (verdict.kind === 'leave') return cancelled && verdict.end.reason === 'stopped' ? undefined : verdict.end
    if (verdict.kind === 'fail' && gates.duty.length > 0) return stillRed(gates, `was not mended by ${id}`)
    return this.options.once ? endOfWork(store.plan, {...this.options, task: id}) : undefined
  }

  private async finish(end: RunEnd): Promise<RunEnd> {
    const {run, gates} = this.tools
    await this.workspace.dismiss?.()
    run.ourFiles.check()
    // A run whose agent never got to work leaves the repository as it found it.
    if (end.reason !== 'refused' && (end.reason !== 'agent-unavailable' || run.ourFiles.written))
      await this.workspace.close()
    if (end.reason !== 'done') return end
    return gates.red.length > 0
      ? stillRed(gates, 'never passed')
      : (this.audits?.shortfall() ?? withKnownFailures(end, gates.baseline))
  }
}

function stillRed(gates: Gates, how: string): RunEnd {
  return {
    reason: 'red-gates',
    message: `A gate was red from the start and ${how}: ${someOf(gates.red)}`,
    nextStep: `Make it pass, or correct "qualityGates", then run \`${cli} build --retry\`.`,
  }
}
