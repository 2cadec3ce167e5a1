import type {Hire} from '../../attempt/agent-pools'
import type {RunContext} from '../../attempt/run-context'
import {Gates} from '../../checks/gates/gates'
import {hireReviewer} from '../../checks/review/review'
import {warning} from '../../model/events'
import {isSettled, tasksOf} from '../../model/plan'
import {nextTask, selectedTasks} from '../../model/schedule'
import {PlanStore} from '../../project/plan-store'
import {Progress} from '../../project/progress'
import {steeringText} from '../../project/steering-file'
import {unmergedWork} from '../../project/work-branches'
import {chooseWorkspace} from '../../workspace/choose-workspace'
import type {Loop} from '../loop'
import {Builder} from './builder'
import {type BuildOptions, checkScope, progressOf, refusePayingTwice} from './scope'
import {sampleCommitMessage} from './task-job'
import {gatesOf} from './task-prompt'
import {duePlanning, specsAsTasks, withSpecs} from './unplanned-specs'

/** Refuses, having changed nothing, a build that could not work. */
export async function prepareBuild(run: RunContext, hire: Hire, asked: BuildOptions): Promise<Loop> {
  const {project, config, ourFiles} = run
  const store = new PlanStore(project, ourFiles.save)
  ourFiles.onReformatted = store.followFormatter
  const plan = withSpecs(store.plan, specsAsTasks(project, store.plan, asked))
  const open = selectedTasks(plan, asked).filter(({task}) => !isSettled(task))
  const options = {...asked, parallel: asked.once ? 1 : Math.min(asked.parallel, Math.max(2, open.length))}
  const steeringAlone = tasksOf(plan).length === 0 && !options.spec && !options.task && steeringText(project)
  const due = duePlanning(project, plan)
  if (!steeringAlone) checkScope(plan, options, due)
  if (!project.origin) refusePayingTwice(unmergedWork(project, plan), open)
  const agentPool = hire(run)
  for (const {task} of open) agentPool.admit(task, `the task ${task.id}`)
  const reviewer = hireReviewer(run, hire, options)
  const workspace = await chooseWorkspace(
    run,
    options,
    sampleCommitMessage(config.commit.message, nextTask(plan, options)),
  )
  if (due) run.emit(warning(due))

  const gates = new Gates(run, gatesOf(config, plan), {
    allowRed: options.allowRedGates,
    ratchets: config.redGates === 'ratchet',
    mayBeUnwritten: !config.qualityGates,
  })
  const {template, minIterations} = options
  const progress = new Progress(project, ourFiles.save)
  const tools = {
    run,
    agentPool,
    store,
    gates,
    progress,
    template,
    minIterations,
    reviewer: options.review ? reviewer : undefined,
  }
  return new Builder(tools, workspace, options, progressOf(plan, options), options.audit ? reviewer : undefined)
}
