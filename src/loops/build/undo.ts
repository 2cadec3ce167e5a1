import {committable} from '../../checks/completeness'
import {gatesPass} from '../../checks/gates/gates-pass'
import {info, urgentWarning} from '../../model/events'
import {isSettled, type Plan, type Task, tasksOf, titleOf} from '../../model/plan'
import {Refusal} from '../../model/problem'
import type {Receipt} from '../../model/requests'
import {dependantsOf, isUndone, undoTrailer, withFollowUps} from '../../model/rework'
import {exitCodes} from '../../model/run-end'
import {cli, shellWord, someOf} from '../../model/text'
import {unaidedId} from '../../model/unaided'
import {requireTask} from '../../project/plan-editor'
import {forgetPlanBefore, restorePlanBefore} from '../../project/provisional-record'
import {recordUndo, refuseLandedDependants} from '../../project/rework-editor'
import {standingCommits} from '../../project/standing-commits'
import {commitMessage, withType} from '../../templates/commit-message'
import {discardPicked, inverseOf, pickIntoTree} from '../../workspace/picks'
import type {Landing} from '../../workspace/tree/tree'
import type {LandingTools} from './build-tools'
import {checkoutOf, landUnaided, refusalOf} from './land-unaided'

/** The commits that an undo takes back, newest first. Refuses one that is known to fail before anything is tried. */
export function commitsToUndo(tools: LandingTools, taskId: string): string[] {
  const commits = requireOwnCommits(tools, taskId)
  const {plan} = tools.store
  refuseLandedDependants(taskId, dependantsOf(plan, requireTask(plan, taskId)))
  return commits
}

/** What the history alone has against an undo. */
export function requireOwnCommits({project, store, workspace}: LandingTools, taskId: string): string[] {
  const placed = requireTask(store.plan, taskId)
  const ids = withFollowUps(store.plan, taskId).map(({id}) => id)
  if (!workspace.watch) {
    const why = project.repository ? 'this run commits nothing' : 'this folder is no git repository'
    throw new Refusal(`${taskId} cannot be undone, since ${why}.`, changeInPlace(taskId))
  }
  const merged = placed.task.status === 'completed' && placed.task.syncOf?.branch
  if (merged) {
    const why = `git would go on counting ${merged} as merged, and never bring its changes back`
    throw new Refusal(`${taskId} cannot be undone, since ${why}.`, changeInPlace(taskId))
  }
  const commits = standingCommits(project, ids)
  if (commits.length === 0) throw nothingToUndo(placed.task, workspace.branch)
  for (const {hash, taskIds} of commits) {
    const others = taskIds.filter((id) => !ids.includes(id))
    if (others.length === 0) continue
    const shared = `its commit ${hash.slice(0, 7)} also holds ${someOf(others)}`
    throw new Refusal(`${taskId} cannot be undone, since ${shared}.`, changeInPlace(taskId))
  }
  return commits.map(({hash}) => hash)
}

/** Takes a task back in a new commit that has passed the gates. With `feedback`, it is then to be built anew. */
export async function undoTask(tools: LandingTools, taskId: string, feedback?: string): Promise<Receipt> {
  const {project, store, workspace} = tools
  const commits = commitsToUndo(tools, taskId)
  const id = unaidedId(taskId, 'undo')
  forgetPlanBefore(project)
  const tree = await workspace.treeFor(id)
  const checkout = checkoutOf(tree)
  const inverses = await Promise.all(commits.map((commit) => inverseOf(checkout, commit)))
  const {paths, conflict} = await pickIntoTree(checkout, inverses)
  const landing = (): Landing => undoLanding(tools, taskId, commits, feedback)
  const result = conflict ? undefined : await landUnaided(tools, {id, tree, checks: [committable, gatesPass], landing})
  if (result?.kind !== 'landed') {
    await discardPicked(tree, checkout, id, paths)
    if (result) throw refusalOf(result, `${taskId} was not undone.`, changeInPlace(taskId))
    throw new Refusal(
      `${taskId} was not undone. That conflicts with later changes to ${conflict}.`,
      changeInPlace(taskId),
    )
  }
  const waiting = dependantsOf(store.plan, requireTask(store.plan, taskId)).filter((task) => !isSettled(task))
  const without =
    waiting.length > 0 ? ` What depends on it will be built without it: ${someOf(waiting.map((task) => task.id))}.` : ''
  const outcome = feedback ? 'It goes first, to be built anew with your feedback.' : `It is skipped.${without}`
  const {commit} = result
  return {taskId, commit, message: `Undid ${taskId} in ${commit?.slice(0, 7)} on ${workspace.branch}. ${outcome}`}
}

/** What landed last goes first, since it may rest on another task that is to be undone. */
export function askedUndo(plan: Plan): Task | undefined {
  return tasksOf(plan)
    .filter(({undoAsked}) => undoAsked)
    .toSorted((one, other) => (one.completedAt ?? '').localeCompare(other.completedAt ?? ''))
    .at(-1)
}

/** During a build, whoever asked has long had their reply, so the outcome goes to the listeners. */
export async function undoAsAsked(tools: LandingTools, {id, undoAsked}: Task): Promise<void> {
  const {run, store} = tools
  try {
    run.emit({...info((await undoTask(tools, id, undoAsked?.feedback)).message), urgent: true})
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    // It stays asked for, and the next build carries it out.
    if (error.exitCode === exitCodes.stopped) return
    store.updateTask(id, {undoAsked: undefined})
    const unused = undoAsked?.feedback ? `\nYour feedback was: ${undoAsked.feedback}` : ''
    run.emit(urgentWarning(`${error.message}\n${error.nextStep}${unused}`))
  }
}

function undoLanding(tools: LandingTools, taskId: string, commits: readonly string[], feedback?: string): Landing {
  const {run, store} = tools
  const {spec, task} = requireTask(store.plan, taskId)
  const summary = `This takes back ${commits.map((hash) => hash.slice(0, 7)).join(', ')}.`
  const work = {type: 'revert', title: `Undo "${titleOf(task)}"`, id: taskId, spec: spec.id, summary}
  const template = withType(run.config.commit.message, 'revert')
  const undone = {[undoTrailer]: withFollowUps(store.plan, taskId).map(({id}) => id)}
  return {
    message: (trailers) => run.redact(commitMessage(template, work, {...undone, ...trailers})),
    record: () => recordUndo(tools, requireTask(store.plan, taskId), feedback),
    takeBack: () => restorePlanBefore(tools),
  }
}

function nothingToUndo(task: Task, branch = 'this branch'): Refusal {
  const {id, status} = task
  if (isUndone(task))
    return new Refusal(
      `${id} is already undone.`,
      `To have it built anew: \`${cli} task redo ${shellWord(id)} FEEDBACK\`.`,
    )
  if (status !== 'completed')
    return new Refusal(
      `${id} has not landed: it is ${status}.`,
      `To leave it out: \`${cli} task skip ${shellWord(id)}\`.`,
    )
  const message = `No commit on ${branch} has the trailer "Ralph-Task: ${id}", so there is nothing to take back.`
  return new Refusal(message, `Switch to the branch that has it. ${changeInPlace(id)}`)
}

function changeInPlace(taskId: string): string {
  return `To have an agent change it or take it out: \`${cli} task redo ${shellWord(taskId)} FEEDBACK\`.`
}
