import type {RunContext} from '../../attempt/run-context'
import {reasonFor, tryUntilSettled, type Verdict} from '../../attempt/tries'
import {Gates} from '../../checks/gates/gates'
import {type Counts, countTasks, type Status} from '../../model/plan'
import {Problem} from '../../model/problem'
import type {PlanRequest, Receipt} from '../../model/requests'
import {cannotPark, type RunEnd} from '../../model/run-end'
import {cli} from '../../model/text'
import {PlanEditor} from '../../project/plan-editor'
import type {Workspace} from '../../workspace/workspace'
import type {Loop} from '../loop'
import {nameOfRequest, PromptJob, type PromptOptions} from './prompt-job'

/** The classic Ralph: the same prompt to a fresh agent, until it says done and the gates agree. */
export class PromptLoop implements Loop {
  readonly opening: Loop['opening']
  private status: Status = 'pending'

  constructor(
    private readonly run: RunContext,
    private readonly workspace: Workspace,
    private readonly options: PromptOptions,
  ) {
    const {maxIterations} = run.config.limits
    if (maxIterations && options.minIterations > maxIterations)
      throw new Problem(
        `--min-iterations is above the cap of ${maxIterations} iterations.`,
        'Raise --max-iterations, or lift it with 0.',
      )
    this.opening = {branch: workspace.branch, done: 0, total: 1}
  }

  counts(): Counts {
    return countTasks([{status: this.status}])
  }

  obey(request: PlanRequest): Receipt {
    const {project, ourFiles} = this.workspace
    if (request.type !== 'hint' && request.type !== 'clear-hints') {
      throw new Problem('A loop has no tasks.', `Tell it something with \`${cli} hint TEXT\`.`)
    }
    return PlanEditor.open(project, ourFiles.save, this.run.hints).apply(request)
  }

  async go(): Promise<RunEnd> {
    const {run, workspace, options} = this
    const gates = new Gates(run, run.config.qualityGates ?? [], {mayBeUnwritten: true})
    workspace.ourFiles.watch()
    const refusal = await gates.takeBaseline(await workspace.open(1), 'The loop is not done until it passes.')
    await workspace.afterFirstGates()
    if (refusal) return refusal
    const tree = await workspace.treeFor(nameOfRequest(options.request).id)
    const job = new PromptJob(run, workspace, gates, options, tree)
    const verdict = await tryUntilSettled(run, run.agents.for('loop'), job)
    const {branch, stranded} = await job.tree.park('The loop ended.')
    const end = this.report(job, verdict, branch)
    await workspace.close(end)
    return stranded.length > 0 ? cannotPark(job.id, stranded) : end
  }

  private report(job: PromptJob, verdict: Verdict, branch: string | undefined): RunEnd {
    const {id: taskId, title, lastCommit: commit, files} = job
    const {emit} = this.run
    if (verdict.kind === 'complete') {
      this.status = 'completed'
      emit({type: 'task-done', taskId, title, commit, files: [...files], done: 1, total: 1})
      return {reason: 'done', message: 'The request is met.', nextStep: commit && 'Review the commits with `git log`.'}
    }
    if (branch) emit({type: 'task-parked', taskId, title, branch})
    if (verdict.kind === 'leave') return verdict.end
    this.status = 'blocked'
    return {
      reason: 'stuck',
      message: `The agent cannot go on: ${reasonFor(verdict)}`,
      nextStep: 'Mend that or give a hint, then run the same command again.',
    }
  }
}
