import type {Briefing} from '../../attempt/attempt'
import {type Config, gatesOf} from '../../model/config'
import {parkedBranch} from '../../model/parked-branch'
import {isSettled, type Plan, type Spec, type Task, usedTaskIds} from '../../model/plan'
import {changesBetween, type PlanChanges} from '../../model/plan-changes'
import {fixedTasks, freshId, mergeDraft} from '../../model/plan-draft'
import {planFaults} from '../../model/plan-faults'
import {Problem} from '../../model/problem'
import {readDocument} from '../../project/documents'
import type {JsonSource} from '../../project/json-file'
import {latestLearnings} from '../../project/learnings'
import {type Project, pathOf} from '../../project/locate'
import {parsePlanShape} from '../../project/plan-store'
import {listSpecFiles, type SpecFile, specPath} from '../../project/specs'
import {parkedBranches} from '../../project/work-branches'
import {platform} from '../../system/platform/current'
import {pathFrom} from '../../system/platform/paths'
import {planPrompt} from '../../templates/prompts'

export type PlannerDocuments = Record<'instructions' | 'guardrails', string>

export function plannerDocuments(project: Project): PlannerDocuments {
  return {instructions: readDocument(project, 'planPrompt'), guardrails: readDocument(project, 'guardrails')}
}

/** One spec on its way into a plan: what the planner is told, and what is taken from its answer. */
export class SpecDraft {
  readonly current: Spec
  private readonly fixed: Task[]

  constructor(
    private readonly project: Project,
    private readonly plan: Plan,
    private readonly source: SpecFile,
    private readonly feedback?: string,
  ) {
    const {id, file, name} = source
    const listed = plan.specs.find((spec) => spec.id === id)
    const priority = plan.specs.reduce((last, spec) => Math.max(last, spec.priority ?? 0), 0) + 1
    const spelling = listed && specPath(project, listed) === source.path ? listed.file : file
    this.current = listed ? {...listed, file: spelling} : {id, file, name, priority, status: 'pending', tasks: []}
    const parked = parkedBranches(project)
    this.fixed = fixedTasks(plan, this.current, (taskId) => parked.has(parkedBranch(taskId)))
  }

  prompt(config: Config, documents: PlannerDocuments, briefing?: Briefing): string {
    const {project, plan, current} = this
    const used = usedTaskIds(plan)
    const planned = new Set(plan.specs.map(({id}) => id))
    const others = (ids: string[]): string[] => ids.filter((id) => id !== current.id)
    return planPrompt({
      spec: current,
      specPath: pathFrom(project.dir, this.source.path),
      planPath: pathFrom(project.dir, pathOf(project, 'plan')),
      nextTaskId: freshId(current.id, (id) => used.has(id)),
      fixedIds: this.fixed.map(({id}) => id),
      feedback: this.feedback,
      ...documents,
      learnings: latestLearnings(project),
      inCopy: project.repository !== undefined,
      gates: gatesOf(config, plan),
      shellName: platform.shellName,
      plannedSpecs: others([...planned]),
      unplannedSpecs: others(listSpecFiles(project, plan).flatMap(({id}) => (planned.has(id) ? [] : id))),
      ...briefing,
    })
  }

  /**
   * Throws a Problem with the exact errors if what the planner wrote does not make a valid plan.
   * `kept` names the open tasks that it would have changed or dropped, and may not.
   */
  take(written: JsonSource): {spec: Spec; qualityGates?: string[]; changes: PlanChanges; kept: string[]} {
    const {plan, current} = this
    const invalid = (message: string): Problem => new Problem(`${written.name}: ${message}`, 'Mend the plan.')
    const {specs, qualityGates} = parsePlanShape(written)
    const draft =
      specs.findLast(({id}) => id === current.id) ??
      specs.find((spec) => specPath(this.project, spec) === this.source.path)
    if (!draft) throw invalid(`there is no spec with the id "${current.id}"`)
    const twice = draft.tasks.find((task, index) => draft.tasks.findIndex(({id}) => id === task.id) !== index)
    if (twice) throw invalid(`the id "${twice.id}" is used twice`)

    const spec = mergeDraft(
      plan,
      {...current, sourceHash: this.source.hash},
      this.fixed,
      draft,
      this.feedback !== undefined,
    )
    if (spec.tasks.length === 0) throw invalid(`the spec "${current.id}" has no tasks`)
    const faults = planFaults({...plan, specs: [...plan.specs.filter(({id}) => id !== spec.id), spec]})
    if (faults.length > 0) throw invalid(faults.map(({message}) => message).join('\n'))
    const wanted = changesBetween(current, draft)
    const contested = new Set([...wanted.removed, ...wanted.changed].map(({taskId}) => taskId))
    const kept = this.fixed.filter((task) => !isSettled(task) && contested.has(task.id)).map(({id}) => id)
    return {spec, qualityGates, changes: changesBetween(current, spec), kept}
  }
}
