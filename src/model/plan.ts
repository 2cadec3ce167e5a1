import * as z from 'zod'
import {isProof} from './proof'
import {cut, oneLine} from './text'

export const formatVersion = 1

const status = z
  .string()
  .trim()
  .toLowerCase()
  .pipe(z.enum(['pending', 'in_progress', 'completed', 'blocked', 'failed', 'skipped']))
const id = z
  .union([z.string(), z.int().transform(String)], {error: 'expected an id, such as "cart-1"'})
  .pipe(z.string().regex(/^[^\s\p{Cc}]([^\p{Cc}]*[^\s\p{Cc}])?$/u, 'expected an id on one line, not empty'))
const criteria = z.union([z.array(z.string()), z.string().transform((one) => [one])], {
  error: 'expected a list of texts',
})
export const gatesSchema = z.array(z.string().trim().min(1, 'expected a shell command'))

const commands = z.union([gatesSchema, z.string().transform((one) => (one.trim() ? [one] : []))], {
  error: 'expected a list of shell commands',
})

export const taskSchema = z
  .looseObject({
    id,
    title: z.string().optional(),
    /** Any value is valid, since plans used this key freely before it had a meaning. See `typeOf`. */
    type: z.unknown().optional(),
    description: z.string().optional(),
    acceptanceCriteria: criteria.optional(),
    dependsOn: z.array(id).optional(),
    status: status.default('pending'),
    blockedReason: z.string().optional(),
    retryCount: z.int().nonnegative().optional(),
    completedAt: z.string().optional(),
    /** Extra gates, for this task alone. */
    verify: commands.optional(),
    /** The paths that it will change. Any value is valid, as for `type`. */
    files: z.unknown().optional(),
    tamperFlags: z.array(z.string()).optional(),
    /** Any value is valid, as for `type`. See `proofOf`. */
    proof: z.unknown().optional(),
    agent: z.string().optional(),
    model: z.string().optional(),
    addedBy: z.string().optional(),
    replanned: z.boolean().optional(),
    splitFrom: id.optional(),
    completedBy: z.string().optional(),
    first: z.boolean().optional(),
    userEdited: z.boolean().optional(),
    userMoved: z.enum(['before', 'after']).optional(),
    redoOf: id.optional(),
    syncOf: z.object({branch: z.string(), commit: z.string().regex(/^[0-9a-f]{40,}$/)}).optional(),
    timesUndone: z.int().nonnegative().optional(),
    timesRedone: z.int().nonnegative().optional(),
    undoAsked: z.object({feedback: z.string().optional()}).optional(),
    question: z.string().optional(),
    answers: z.array(z.object({question: z.string(), answer: z.string()})).optional(),
  })
  .refine((task) => task.title?.trim() || task.description?.trim(), {
    path: ['description'],
    error: 'a task needs a description or a title',
  })

/** Without `type`, `files` and `proof`, which are imported, and shown in the prompt, like keys of the user's own. */
const taskKeys = Object.keys(taskSchema.shape).filter((key) => !['type', 'files', 'proof'].includes(key))

export function isOurTaskKey(key: string, value: unknown): boolean {
  return key === 'proof' ? value === undefined || isProof(value) : taskKeys.includes(key)
}

export const commitTypes = [
  'feat',
  'fix',
  'refactor',
  'perf',
  'test',
  'docs',
  'style',
  'build',
  'ci',
  'chore',
  'revert',
]

const specSchema = z.looseObject({
  id,
  file: z.string().optional(),
  name: z.string().optional(),
  priority: z.number().optional(),
  status: status.default('pending'),
  context: z.string().optional(),
  acceptanceCriteria: criteria.optional(),
  dependsOn: z.array(id).optional(),
  sourceHash: z.string().optional(),
  plannedIds: z.array(id).optional(),
  imported: z
    .object({
      from: z.string(),
      hash: z.string(),
      format: z.string().optional(),
      ids: z.record(z.string(), id).optional(),
    })
    .optional(),
  /** How many audits it has had, and how many of its tasks the last one saw. */
  audited: z.object({rounds: z.int(), tasks: z.int()}).optional(),
  /** Not `decisions` and `questions`, which plans may hold as keys of their own. */
  userDecisions: z
    .array(z.object({text: z.string(), question: z.string().optional(), taskId: z.string().optional()}))
    .optional(),
  plannerQuestions: z
    .array(z.object({question: z.string().trim().min(1), assumption: z.string().optional()}))
    .optional(),
  tasks: z.array(taskSchema).default([]),
})

const archivedSchema = z.looseObject({
  id,
  folder: z.string().optional(),
  sourceHash: z.string().optional(),
  taskIds: z.array(id).default([]),
})

export const planSchema = z.looseObject({
  $schema: z.string().optional(),
  version: z.literal(formatVersion).optional(),
  updatedAt: z.string().optional(),
  updatedBy: z.string().optional(),
  qualityGates: gatesSchema.optional(),
  specs: z.array(specSchema),
  archived: z.array(archivedSchema).optional(),
})

export const planKeys = {
  plan: Object.keys(planSchema.shape),
  spec: Object.keys(specSchema.shape),
  task: Object.keys(taskSchema.shape),
}

export type Status = z.infer<typeof status>
export type Task = z.infer<typeof taskSchema>
export type Spec = z.infer<typeof specSchema>
export type ArchivedSpec = z.infer<typeof archivedSchema>
export type Plan = z.infer<typeof planSchema>

export interface PlacedTask {
  spec: Spec
  task: Task
}

export const countsSchema = z.object({
  total: z.number(),
  pending: z.number(),
  inProgress: z.number(),
  completed: z.number(),
  blocked: z.number(),
  failed: z.number(),
  skipped: z.number(),
})
export type Counts = z.infer<typeof countsSchema>

export function tasksOf(plan: Plan): Task[] {
  return plan.specs.flatMap((spec) => spec.tasks)
}

/** The ids of a spec's tasks, past and present. */
export function taskIdsOf(spec: Spec): string[] {
  return [...new Set([...(spec.plannedIds ?? []), ...spec.tasks.map(({id}) => id)])]
}

/** The ids that no new task may take: parked branches, commits and PROGRESS.md go by id. */
export function usedTaskIds(plan: Plan): Set<string> {
  return new Set([...plan.specs.flatMap(taskIdsOf), ...(plan.archived ?? []).flatMap(({taskIds}) => taskIds)])
}

/** The id for a new spec. An archived one keeps its own, since others may depend on it. */
export function unarchivedId(plan: Plan, wanted: string): string {
  let free = wanted
  for (let version = 2; plan.archived?.some(({id}) => id === free); version += 1) free = `${wanted}-v${version}`
  return free
}

export function findTask(plan: Plan, taskId: string): PlacedTask | undefined {
  for (const spec of plan.specs) {
    const task = spec.tasks.find((candidate) => candidate.id === taskId)
    if (task) return {spec, task}
  }
  return undefined
}

export function titleOf(task: Task): string {
  const firstSentence = task.description?.trim().split(/\n|(?<=\w{3}[.!?])\s/)[0]
  return cut(oneLine(task.title?.trim() || firstSentence || task.id), 100)
}

/** The conventional type of the task's commit, if it has one. */
export function typeOf({type}: Task): string | undefined {
  return commitTypes.find((known) => typeof type === 'string' && known === type.trim().toLowerCase())
}

/** A plan that was written by hand or by 1.x lists none, and its tasks count as the planner's. */
export function plannedIdsOf(spec: Spec): string[] {
  return spec.plannedIds ?? spec.tasks.filter(({addedBy}) => !addedBy).map(({id}) => id)
}

export function nameOf(spec: Spec): string {
  return cut(oneLine(spec.name || spec.id), 100)
}

type HasStatus = {status: Status}

export function isSettled({status}: HasStatus): boolean {
  return status === 'completed' || status === 'skipped'
}

export function isSetAside({status}: HasStatus): boolean {
  return status === 'blocked' || status === 'failed'
}

/** A spec's status follows from its tasks, whatever the file says. Only `skipped` is the user's to set. */
export function statusOfSpec(spec: Spec): Status {
  if (spec.status === 'skipped' || spec.tasks.length === 0) return spec.status
  if (spec.tasks.every(isSettled)) return 'completed'
  if (spec.tasks.every((task) => isSettled(task) || isSetAside(task))) return 'blocked'
  return spec.tasks.every((task) => task.status === 'pending') ? 'pending' : 'in_progress'
}

export function countTasks(tasks: readonly HasStatus[]): Counts {
  const counts = {total: tasks.length, pending: 0, inProgress: 0, completed: 0, blocked: 0, failed: 0, skipped: 0}
  for (const {status} of tasks) counts[status === 'in_progress' ? 'inProgress' : status] += 1
  return counts
}

/** The keys that a user or a planner added. They survive every rewrite and reach the prompt. */
export function extraKeys({spec, task}: PlacedTask): Record<'spec' | 'task', [string, unknown][]> {
  return {
    spec: Object.entries(spec).filter(([key]) => !(key in specSchema.shape)),
    task: Object.entries(task).filter(([key, value]) => (key === 'type' ? !typeOf(task) : !isOurTaskKey(key, value))),
  }
}
