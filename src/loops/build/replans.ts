import {existsSync} from 'node:fs'
import {reasonFor, whyBeginNothing} from '../../attempt/tries'
import {buildCommand} from '../../model/build-flags'
import {gatesOf} from '../../model/config'
import {type EventOf, urgentWarning} from '../../model/events'
import {type Outcome, rejected} from '../../model/outcome'
import {parkedBranch} from '../../model/parked-branch'
import {type PlacedTask, type Plan, type Task, titleOf, usedTaskIds} from '../../model/plan'
import {freshId} from '../../model/plan-draft'
import {Problem} from '../../model/problem'
import type {RunEnd} from '../../model/run-end'
import {type Selection, selectedTasks} from '../../model/schedule'
import {awaitsReplan, readSplit, type Split, type SplitAnswer} from '../../model/task-split'
import {cut, oneLine} from '../../model/text'
import {lastUsableDocument} from '../../project/documents'
import {readJournal, runIds} from '../../project/journal'
import type {JsonSource} from '../../project/json-file'
import {latestLearnings} from '../../project/learnings'
import {fileNames, pathOf} from '../../project/locate'
import {requireTask} from '../../project/plan-editor'
import {parsePlanShape} from '../../project/plan-store'
import {progressEntry} from '../../project/progress'
import {specPath, specPathFrom} from '../../project/specs'
import {problemOr} from '../../project/user-file'
import {parkedBranches} from '../../project/work-branches'
import {pathFrom} from '../../system/platform/paths'
import {replanPrompt} from '../../templates/replan-prompt'
import {draftFile} from '../plan/draft-file'
import type {BuildTools} from './build-tools'
import {progressOf} from './scope'

/** Takes each task that has run out of tries to the planner, once. */
export class Replans {
  /** No planning agent can work in this run. */
  private hasNoPlanner = false

  constructor(
    private readonly tools: BuildTools,
    private readonly scope: Selection,
  ) {}

  /** This goes by the plan alone, so a run also takes up what an earlier one has left. */
  next(running: ReadonlySet<string>): PlacedTask | undefined {
    if (this.hasNoPlanner) return undefined
    return selectedTasks(this.tools.store.plan, this.scope).find(
      ({task}) => awaitsReplan(task) && !running.has(task.id),
    )
  }

  /** Whether a task that fails now goes to the planner before the run ends. */
  willTake(task: Task): boolean {
    const {run, gates} = this.tools
    const goesOn = !whyBeginNothing(run) && gates.duty.length === 0
    return goesOn && !this.hasNoPlanner && awaitsReplan({...task, status: 'failed'})
  }

  /** Returns why the run ends there, if it does. The task then still awaits the planner. */
  async replan(taskId: string, stop: AbortSignal): Promise<RunEnd | undefined> {
    const {run, project, store, workspace} = this.tools
    const given = structuredClone(store.plan)
    const failed = requireTask(given, taskId)
    const branch = parkedBranches(project).has(parkedBranch(taskId)) ? parkedBranch(taskId) : undefined
    const planPath = pathFrom(project.dir, pathOf(project, 'plan'))
    const used = usedTaskIds(given)
    const history = this.historyOf(taskId)

    const verdict = await draftFile(run, workspace, {
      id: taskId,
      title: titleOf(failed.task),
      role: 'replan',
      stop,
      name: fileNames.plan,
      seed: `${JSON.stringify(given, null, 2)}\n`,
      alsoCopy: [specPath(project, failed.spec) ?? []].flat().filter((path) => existsSync(path)),
      branch,
      prompt: ({failure}) =>
        replanPrompt({
          placed: failed,
          ...history,
          branch,
          workIsInTree: workspace.branch === undefined,
          planPath,
          specPath: specPathFrom(project, failed.spec),
          nextTaskId: freshId(failed.spec.id, (id) => used.has(id)),
          gates: gatesOf(run.config, given),
          guardrails: lastUsableDocument(project, 'guardrails'),
          learnings: latestLearnings(project),
          failure,
        }),
      accept: (text) => {
        run.logs.keep('draft-plan.json', text)
        return this.accept(this.read({name: planPath, text}, given, failed, branch), failed, branch)
      },
    })

    if (verdict.kind === 'leave') return this.unlessOnlyThePlanner(verdict.end, taskId)
    if (verdict.kind === 'block') this.leaveFailed(failed, verdict.reason, branch)
    if (verdict.kind === 'fail') {
      const reason = `${cut(failed.task.blockedReason ?? '', 1500)}\nThe planner gave no usable answer: ${reasonFor(verdict)}`
      this.leaveFailed(failed, reason.trim(), branch)
    }
    return undefined
  }

  /** From the journals, since an earlier run may have spent some of the tries. */
  private historyOf(taskId: string): {tries: EventOf<'attempt-ended'>[]; lastWords?: string} {
    const {project} = this.tools.run
    const events = runIds(project).flatMap((runId) =>
      readJournal(project, runId).filter((event) => 'taskId' in event && event.taskId === taskId),
    )
    const ended = events.filter((event) => event.type === 'attempt-ended')
    return {
      tries: ended.filter(({role, outcome}) => !role && outcome === 'rejected'),
      lastWords: events.findLast((event) => event.type === 'task-failed')?.account,
    }
  }

  private read(source: JsonSource, given: Plan, failed: PlacedTask, branch?: string): SplitAnswer {
    const written = problemOr(() => parsePlanShape(source))
    if (written instanceof Problem) return {kind: 'fault', fault: written.message}
    return readSplit({given, written, current: this.tools.store.plan}, failed, branch)
  }

  private accept(answer: SplitAnswer, failed: PlacedTask, branch?: string): Outcome {
    if (answer.kind === 'fault')
      return rejected('invalid-plan', `The plan cannot be used: ${cut(oneLine(answer.fault), 300)}`, answer.fault)
    if (answer.kind === 'reason') return {kind: 'blocked', reason: answer.reason}
    this.replace(failed, answer, branch)
    return {kind: 'verified'}
  }

  private replace({spec, task}: PlacedTask, split: Split, branch?: string): void {
    const {run, store, progress} = this.tools
    const parts = split.parts.map((part) => ({taskId: part.id, title: titleOf(part)}))
    const title = titleOf(task)
    store.splitTask(task.id, split)
    const note = `replaced by ${parts.map(({taskId}) => taskId).join(', ')}`
    progress.add(spec.id, progressEntry('skipped', task.id, title, note))
    run.emit({type: 'task-replanned', taskId: task.id, title, parts, branch})
    run.emit({type: 'plan-changed', ...progressOf(store.plan, this.scope)})
  }

  private leaveFailed({task}: PlacedTask, why: string, branch?: string): void {
    const {run, store} = this.tools
    const reason = cut(why, 2000)
    store.updateTask(task.id, {blockedReason: reason, replanned: true})
    const retry = buildCommand(this.tools.flags, `--task=${task.id}`)
    run.emit({type: 'task-replanned', taskId: task.id, title: titleOf(task), parts: [], reason, branch, retry})
  }

  /** The agent that builds may be another, and may still be able to work. */
  private unlessOnlyThePlanner(end: RunEnd, taskId: string): RunEnd | undefined {
    if (end.reason !== 'agent-unavailable') return end
    this.hasNoPlanner = true
    this.tools.run.emit(urgentWarning(`${taskId} stays failed, since no agent can plan in this run. ${end.message}`))
    return undefined
  }
}
