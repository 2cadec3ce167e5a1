import type {RunContext} from '../../attempt/run-context'
import {Gates} from '../../checks/gates/gates'
import {UncheckedCommits} from '../../checks/gates/unchecked-commits'
import {gatesOf} from '../../model/config'
import {warning} from '../../model/events'
import {isSettled, tasksOf} from '../../model/plan'
import {selectedTasks} from '../../model/schedule'
import {PlanStore} from '../../project/plan-store'
import {Progress} from '../../project/progress'
import {steeringText} from '../../project/steering-file'
import {unmergedWork} from '../../project/work-branches'
import type {Workspace} from '../../workspace/workspace'
import type {Loop} from '../loop'
import {Builder} from './builder'
import {type BuildOptions, checkScope, progressOf, refusePayingTwice} from './scope'
import {duePlanning, specsAsTasks, withSpecs} from './unplanned-specs'

/** Refuses, having changed nothing, a plan that could not be built. */
export function prepareBuild(run: RunContext, workspace: Workspace, asked: BuildOptions): Loop {
  const {config} = run
  const {project, ourFiles} = workspace
  const store = new PlanStore(project, ourFiles.save)
  ourFiles.onReformatted = store.followFormatter
  const plan = withSpecs(store.plan, specsAsTasks(project, store.plan, asked))
  const open = selectedTasks(plan, asked).filter(({task}) => !isSettled(task))
  const options = {...asked, parallel: asked.once ? 1 : Math.min(asked.parallel, Math.max(2, open.length))}
  const steeringAlone = tasksOf(plan).length === 0 && !options.spec && !options.task && steeringText(project)
  const due = duePlanning(project, plan, asked.flags)
  if (!steeringAlone && !asked.merging) checkScope(plan, options, due)
  if (!project.origin) refusePayingTwice(unmergedWork(project, plan), open, asked.flags)
  for (const {task} of open) run.agents.for('build').admit(task, `the task ${task.id}`)
  if (options.replan) run.agents.for('plan')
  if (due && !asked.merging) run.emit(warning(due))

  const rules = {
    allowRed: options.allowRedGates,
    ratchets: config.redGates === 'ratchet',
    mayBeUnwritten: !config.qualityGates,
  }
  const gates = new Gates(run, gatesOf(config, plan), rules)
  const tools = {
    run,
    workspace,
    project,
    store,
    progress: new Progress(project, ourFiles.save),
    gates,
    unchecked: workspace.watch && new UncheckedCommits(workspace.watch, gates, options.allowRedGates),
    reviewer: options.review ? run.agents.for('review') : undefined,
    template: options.template,
    noQuestions: options.noQuestions,
    minIterations: options.minIterations,
    flags: options.flags,
  }
  return new Builder(tools, options, progressOf(plan, options))
}
