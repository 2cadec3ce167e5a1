import {agentNamed, knownAgents} from '../../agents/registry'
import {type Config, gatesOf} from '../../model/config'
import {estimateOf} from '../../model/estimate'
import {parallelismOf} from '../../model/parallelism'
import {parkedBranch} from '../../model/parked-branch'
import {tasksOf, titleOf} from '../../model/plan'
import type {Preview} from '../../model/preview'
import {workOrder} from '../../model/schedule'
import {Hints} from '../../project/hints'
import {readHistory} from '../../project/history'
import type {Project} from '../../project/locate'
import {requireTask} from '../../project/plan-editor'
import {PlanStore} from '../../project/plan-store'
import {parkedBranches} from '../../project/work-branches'
import type {UserTemplate} from '../../templates/user-template'
import {type BuildScope, checkScope, tasksToRetry} from './scope'
import {taskPrompt} from './task-prompt'
import {duePlanning, specsAsTasks, withSpecs} from './unplanned-specs'

export function previewBuild(
  project: Project,
  config: Config,
  scope: BuildScope & {template?: UserTemplate; noQuestions?: boolean; once?: boolean; parallel?: number},
): Preview {
  const stored = new PlanStore(project).plan
  const plan = withSpecs(stored, specsAsTasks(project, stored, scope))
  const mayGetTasks = scope.sync !== undefined || scope.importLabel !== undefined
  if (!mayGetTasks || tasksOf(plan).length > 0) checkScope(plan, scope, duePlanning(project, plan))
  const retried = new Set(tasksToRetry(plan, scope))
  for (const task of tasksOf(plan)) if (retried.has(task.id)) task.status = 'pending'
  const order = workOrder(plan, scope)
  const known = knownAgents(config, project.dir)
  for (const {task} of order) if (task.agent) agentNamed(task.agent, known, `the task ${task.id}`)
  const [first] = order
  const parallelism = parallelismOf(plan, scope)
  if (!first) return {order: [], parallelism, prompt: null}
  const branch = parkedBranch(first.task.id)
  const parked = parkedBranches(project).has(branch) ? {branch, restored: true} : undefined
  return {
    order: order.map(({task}) => ({id: task.id, title: titleOf(task)})),
    parallelism,
    estimate: estimateOf(readHistory(project).verdicts, scope.once ? 1 : order.length, parallelism, scope.parallel),
    // Looked up again, since `order` is of a copy in which every task has been completed.
    prompt: taskPrompt(project, requireTask(plan, first.task.id), {
      gates: gatesOf(config, plan),
      redGates: [],
      template: scope.template,
      noQuestions: scope.noQuestions,
      config,
      iteration: 1,
      attempt: 1,
      parked,
      hints: new Hints(project).waitingFor(first.task.id).map(({text}) => text),
    }),
  }
}
