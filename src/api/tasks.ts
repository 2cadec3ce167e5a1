import {listDecisions} from '../model/decisions'
import {Hints} from '../project/hints'
import {readJournal, runIds} from '../project/journal'
import {landedPlan} from '../project/landed-plan'
import {landedWorkFinder} from '../project/landed-work'
import type {Project} from '../project/locate'
import {requireTask} from '../project/plan-editor'
import {secretsRedactor} from '../project/redaction'
import {type Rework, reworkIn} from '../views/rework'
import type {TaskStatus} from '../views/status'
import {type TaskDetails, taskDetails} from '../views/task-history'
import {readStatus} from './status'

export function listTasks(project: Project): (TaskStatus & {spec: string})[] {
  return readStatus(project).specs.flatMap((spec) => spec.tasks.map((task) => ({...task, spec: spec.id})))
}

export function readRework(project: Project): Map<string, Rework> {
  return reworkIn(landedPlan(project))
}

export function readTaskDetails(project: Project, taskId: string): TaskDetails {
  const {spec, task} = requireTask(landedPlan(project), taskId)
  const status = listTasks(project).find(({id}) => id === taskId)
  if (!status) throw new Error(`The task ${taskId} has no status`)
  const events = runIds(project).flatMap((runId) => readJournal(project, runId))
  const findLanded = landedWorkFinder(project, secretsRedactor(project))
  const replacedBy = spec.tasks.flatMap(({id, splitFrom}) => (splitFrom === taskId ? id : []))
  return {
    ...taskDetails(status, spec.id, task, events, (done) => findLanded(status, done)),
    replacedBy,
    rework: reworkIn({specs: [spec]}).get(taskId) ?? null,
    decisions: listDecisions(spec, new Hints(project).list()),
  }
}
