import {closeSync, constants, openSync, rmSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import * as z from 'zod'
import {modeSchema} from '../model/events'
import {readRecord, writeWhole} from '../system/files'
import type {ProcessId} from '../system/platform/processes'
import type {Project} from './locate'

const treeStateSchema = z.object({
  branch: z.string(),
  base: z.string(),
  /** `working`: the tree holds the task's work. `unsettled`: it may hold a part of what is safe on a branch, or of what the first gates left. */
  phase: z.enum(['working', 'unsettled', 'idle']),
  /** A commit or tree with the whole work, while a worker merges it onto a newer tip or the queue commits it. */
  saved: z.string().optional(),
  task: z
    .object({id: z.string(), nonce: z.string(), resumed: z.boolean(), agentCommits: z.array(z.string())})
    .optional(),
})
export type TreeState = z.infer<typeof treeStateSchema>

/** A `site` is where a run with --worktree builds, and the record's own checkpoint is then of that. */
const worktreeSchema = z.object({
  root: z.string(),
  branch: z.string(),
  role: z.enum(['site', 'worker']),
  /** False while it is being made or removed, when it holds nothing of worth. */
  ready: z.boolean(),
  checkpoint: treeStateSchema.optional(),
})
export type Worktree = z.infer<typeof worktreeSchema>

const runSchema = z.object({id: z.string(), mode: modeSchema, pid: z.number(), at: z.string()})
const recordSchema = z.object({
  runs: z.array(runSchema),
  checkpoint: treeStateSchema.optional(),
  worktrees: z.array(worktreeSchema).optional(),
})
export type Unfinished = z.infer<typeof recordSchema>

const childrenSchema = z.array(z.object({pid: z.number(), started: z.string()}))

/** The runs that have begun and not yet put everything in order, oldest first. */
export function readRecoveryRecord(project: Project): Unfinished | undefined {
  return readRecord(join(project.state, 'unfinished.json'), recordSchema)
}

export function crashedChildren(project: Project): ProcessId[] {
  return readRecord(join(project.state, 'children.json'), childrenSchema) ?? []
}

/** What a run writes down before each step, so that the next one can clear up after it wherever it dies. */
export class RecoveryRecord {
  /** What crashed runs left. It stays on disk until it has been dealt with, since recovery can crash too. */
  readonly crashed?: Unfinished
  private state: Unfinished
  private readonly children = new Set<ProcessId>()

  constructor(
    private readonly project: Project,
    private readonly run: z.infer<typeof runSchema>,
  ) {
    this.crashed = readRecoveryRecord(project)
    this.state = {...this.crashed, runs: [...(this.crashed?.runs ?? []), run]}
    this.write(this.state)
  }

  /** Whether the tree may hold work that is neither landed nor parked. */
  get holdsWork(): boolean {
    return (
      this.state.runs.length > 1 || this.worktrees.length > 0 || (this.state.checkpoint?.phase ?? 'idle') !== 'idle'
    )
  }

  mark(checkpoint: TreeState): void {
    this.write({...this.state, checkpoint})
  }

  get worktrees(): Worktree[] {
    return this.state.worktrees ?? []
  }

  enter(worktree: Worktree): void {
    this.write({...this.state, worktrees: [...this.worktrees, worktree]})
  }

  update(root: string, changes: Partial<Worktree>): void {
    this.write({
      ...this.state,
      worktrees: this.worktrees.map((entry) => (entry.root === root ? {...entry, ...changes} : entry)),
    })
  }

  leave(root: string): void {
    const wasSite = this.worktrees.some((entry) => entry.root === root && entry.role === 'site')
    const worktrees = this.worktrees.filter((entry) => entry.root !== root)
    this.write({...this.state, worktrees, checkpoint: wasSite ? undefined : this.state.checkpoint})
  }

  recovered(): void {
    this.write({runs: [this.run]})
  }

  /** A run that could not recover steps back, leaving things as it found them. */
  withdraw(): void {
    this.write({...this.state, runs: this.state.runs.filter((run) => run !== this.run)})
  }

  clear(): void {
    for (const name of ['kept', 'unfinished.json', 'children.json'])
      rmSync(join(this.project.state, name), {force: true, recursive: true})
  }

  /** Returns what to call once the child and all that it started have gone. Not synced: no process outlives a power loss. */
  readonly track = (child: ProcessId): (() => void) => {
    this.children.add(child)
    const descriptor = openSync(join(this.project.state, 'children.json'), constants.O_WRONLY | constants.O_CREAT)
    // Overwritten in place: truncating a file makes ext4 flush it.
    writeFileSync(descriptor, JSON.stringify([...this.children]).padEnd(8192))
    closeSync(descriptor)
    return () => this.children.delete(child)
  }

  private write(state: Unfinished): void {
    writeWhole(join(this.project.state, 'unfinished.json'), JSON.stringify(state))
    this.state = state
  }
}
