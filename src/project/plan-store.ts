import {
  type ArchivedSpec,
  findTask,
  type PlacedTask,
  type Plan,
  planSchema,
  type Spec,
  statusOfSpec,
  type Task,
} from '../model/plan'
import {planFaults} from '../model/plan-faults'
import type {Move} from '../model/task-move'
import type {Split} from '../model/task-split'
import {writeWhole} from '../system/files'
import {
  editJson,
  editJsonObject,
  faultLines,
  faultsIn,
  isRecord,
  type JsonSource,
  parseJson,
  validate,
  withoutNulls,
} from './json-file'
import {moveJsonItem} from './json-items'
import {fileNames, type Project, pathOf, shown} from './locate'
import {ignoredPriority, nearMisses} from './near-misses'
import {refuseManyTasks} from './size-limits'
import {hashOf} from './specs'
import {readUserFile} from './user-file'

export type Save = (file: string, text: string) => void

const emptyPlan = '{\n  "version": 1,\n  "specs": []\n}\n'

export function parsePlanShape(source: JsonSource): Plan {
  const parsed = parseJson(source)
  const specs: unknown[] = isRecord(parsed) && Array.isArray(parsed.specs) ? parsed.specs : []
  const tasks = specs.flatMap((spec) => (isRecord(spec) && Array.isArray(spec.tasks) ? spec.tasks : []))
  refuseManyTasks(source.name, tasks.length)
  return validate(source, planSchema, withoutNulls(parsed))
}

function parsePlan(source: JsonSource): Plan {
  const plan = parsePlanShape(source)
  const faults = planFaults(plan)
  if (faults.length > 0) throw faultsIn(source, faults)
  return plan
}

function statusWith(spec: Spec, tasks: Task[]): Spec['status'] {
  return tasks.length > 0 ? statusOfSpec({...spec, tasks}) : 'completed'
}

/** The plan, with the text that it came from: a change edits that text, so comments, layout and unknown keys stay. */
export class PlanStore {
  plan: Plan
  private text: string
  private readonly file: string

  constructor(
    readonly project: Project,
    private readonly save: Save = writeWhole,
    text: string | undefined = readUserFile(pathOf(project, 'plan')),
  ) {
    this.file = pathOf(project, 'plan')
    this.text = text?.trim() ? text : emptyPlan
    this.plan = parsePlan({name: shown(this.file), text: this.text})
  }

  /** For when the file has been replaced as a whole. */
  reload(): void {
    const {text, plan} = new PlanStore(this.project)
    this.text = text
    this.plan = plan
  }

  /** Names the keys that look like slips for ours, or as if they had an effect. */
  warnings(): string[] {
    const source = {name: shown(this.file), text: this.text}
    return faultLines(source, [...nearMisses(withoutNulls(parseJson(source))), ...ignoredPriority(this.plan)])
  }

  /** Also brings the status of the task's spec up to date. An undefined value removes its key. */
  updateTask(taskId: string, changes: Partial<Task>, specChanges: Partial<Spec> = {}): void {
    const {spec, task, specPath} = this.locate(taskId)
    this.change(task, [...specPath, 'tasks', spec.tasks.indexOf(task)], changes)
    this.change(spec, specPath, {status: statusOfSpec(spec), ...specChanges})
    this.save(this.file, this.text)
  }

  updateSpec(spec: Spec, changes: Partial<Spec>): void {
    this.change(spec, ['specs', this.plan.specs.indexOf(spec)], changes)
    this.save(this.file, this.text)
  }

  /** Adds the spec, or replaces the one with its id. */
  putSpec(spec: Spec, planChanges: Partial<Plan>): void {
    const index = this.plan.specs.findIndex(({id}) => id === spec.id)
    this.replace(editJson(editJsonObject(this.text, [], planChanges), ['specs', index], spec))
  }

  addTask(specId: string, task: Task): void {
    const index = this.plan.specs.findIndex(({id}) => id === specId)
    const spec = this.plan.specs[index]
    if (!spec) throw new Error(`No spec "${specId}" in the plan`)
    const status = statusOfSpec({...spec, status: 'pending', tasks: [...spec.tasks, task]})
    this.replace(editJsonObject(editJson(this.text, ['specs', index, 'tasks', -1], task), ['specs', index], {status}))
  }

  removeTask(taskId: string, specChanges: Partial<Spec>): void {
    const {spec, task, specPath} = this.locate(taskId)
    const tasks = spec.tasks.filter((other) => other !== task)
    const status = statusWith(spec, tasks)
    const text = editJson(this.text, [...specPath, 'tasks', spec.tasks.indexOf(task)], undefined)
    this.replace(editJsonObject(text, specPath, {status, ...specChanges}))
  }

  moveTask(taskId: string, {specId, index}: Move, changes: Partial<Task>): void {
    const {spec, task, specPath} = this.locate(taskId)
    const targetPath = ['specs', this.plan.specs.findIndex(({id}) => id === specId)]
    const from = {list: [...specPath, 'tasks'], index: spec.tasks.indexOf(task)}
    let text = editJsonObject(this.text, [...from.list, from.index], changes)
    text = moveJsonItem(text, from, {list: [...targetPath, 'tasks'], index})
    if (specId !== spec.id)
      text = editJsonObject(text, specPath, {status: statusWith(spec, spec.tasks.toSpliced(from.index, 1))})
    this.replace(text)
  }

  /** One write, so that nothing is ever free to start before the parts that it needs. */
  splitTask(taskId: string, {parts, rewired}: Split): void {
    const {spec, task, specPath} = this.locate(taskId)
    let {text} = this
    for (const [s, {id, tasks}] of this.plan.specs.entries()) {
      if (rewired.specs.has(id)) text = editJsonObject(text, ['specs', s], {dependsOn: rewired.specs.get(id)})
      for (const [t, other] of tasks.entries()) {
        const dependsOn = rewired.tasks.get(other.id)
        if (dependsOn) text = editJsonObject(text, ['specs', s, 'tasks', t], {dependsOn})
      }
    }
    const index = spec.tasks.indexOf(task)
    const replaced = {status: 'skipped', blockedReason: undefined, replanned: true} as const
    text = editJsonObject(text, [...specPath, 'tasks', index], replaced)
    for (const part of parts.toReversed())
      text = editJson(text, [...specPath, 'tasks', index + 1], part, {insert: true})
    const tasks = spec.tasks.toSpliced(index, 1, {...task, ...replaced}, ...parts)
    this.replace(editJsonObject(text, specPath, {status: statusOfSpec({...spec, tasks})}))
  }

  /** One write, so that no dependency is ever left without its spec. */
  archiveSpec(entry: ArchivedSpec): void {
    const index = this.plan.specs.findIndex(({id}) => id === entry.id)
    if (index === -1) throw new Error(`No spec "${entry.id}" in the plan`)
    const text = editJson(this.text, ['specs', index], undefined)
    this.replace(this.plan.archived ? editJson(text, ['archived', -1], entry) : editJson(text, ['archived'], [entry]))
  }

  /** Keeps the layout that a formatter gave the plan, and keeps a spec that one rewrote from counting as changed. */
  readonly followFormatter = (name: string, before: string, after: string): void => {
    if (name === fileNames.plan && before === this.text) this.text = after
    const earlier = hashOf(before)
    for (const spec of this.plan.specs.filter(({sourceHash}) => sourceHash === earlier))
      this.updateSpec(spec, {sourceHash: hashOf(after)})
  }

  private locate(taskId: string): PlacedTask & {specPath: [string, number]} {
    const placed = findTask(this.plan, taskId)
    if (!placed) throw new Error(`No task "${taskId}" in the plan`)
    return {...placed, specPath: ['specs', this.plan.specs.indexOf(placed.spec)]}
  }

  private replace(text: string): void {
    this.plan = parsePlan({name: shown(this.file), text})
    this.text = text
    this.save(this.file, text)
  }

  private change(entry: Spec | Task, path: (string | number)[], changes: Record<string, unknown>): void {
    const real = Object.entries(changes).filter(([key, value]) => entry[key] !== value)
    if (real.length === 0) return
    this.text = editJsonObject(this.text, path, Object.fromEntries(real))
    Object.assign(entry, changes)
  }
}
