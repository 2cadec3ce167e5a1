import {linkSync, mkdirSync, rmSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {setTimeout as sleep} from 'node:timers/promises'
import * as z from 'zod'
import {codeOf, Problem} from '../model/problem'
import {cli} from '../model/text'
import {listFolder, readRecord} from '../system/files'
import {platform} from '../system/platform/current'
import type {Project} from './locate'

const holderSchema = z.object({
  pid: z.number(),
  started: z.string(),
  runId: z.string(),
  mode: z.string(),
  inbox: z.string(),
})
export type Holder = z.infer<typeof holderSchema>

/** A working tree, or anything else with a folder for its lock. */
type Lockable = Pick<Project, 'treeState'>

/** The mode of a command that holds the lock only to change the plan or the hints. */
const editMode = 'edit'

/** The run that holds this working tree's lock, if it is alive. */
export function activeRun(project: Project): Holder | undefined {
  const holder = liveHolder(project)
  return holder?.mode === editMode ? undefined : holder
}

export function takeEditLock(project: Lockable): void {
  takeLock(project, {runId: `edit-${process.pid}`, mode: editMode, inbox: ''})
}

/** Holds the lock only while `edit` runs, since the caller may be a server that lives on. */
export function withEditLock<Result>(project: Lockable, edit: () => Result): Result {
  if (liveHolder(project)?.pid === process.pid) return edit()
  takeEditLock(project)
  try {
    return edit()
  } finally {
    releaseLock(project)
  }
}

/** For an edit that runs the gates. A server may take up another request meanwhile, which has to wait its turn. */
export async function takeLongEditLock(project: Project, runId: string): Promise<void> {
  while (isInLongEdit(project)) await sleep(50)
  takeLock(project, {runId, mode: editMode, inbox: ''})
}

export function isInLongEdit(project: Project): boolean {
  const holder = liveHolder(project)
  return holder?.mode === editMode && holder.runId !== `edit-${holder.pid}`
}

/** The process that holds this working tree's lock, if it is alive. */
export function liveHolder(project: Lockable): Holder | undefined {
  return holderOf(project, lockNumbers(project).at(-1) ?? 0)
}

/**
 * The lock is the highest `lock.N`, and is free once its process has gone. Taking it links `lock.N+1`, which only
 * one process can do, and the highest file is never deleted: there is no race and nothing to clean up by hand.
 */
export function takeLock(project: Lockable, claim: Omit<Holder, 'pid' | 'started'>): void {
  mkdirSync(project.treeState, {recursive: true})
  const draft = join(project.treeState, `draft.${claim.runId}`)
  try {
    writeFileSync(draft, JSON.stringify({...platform.processes.identify(process.pid), ...claim}))
    while (!tryToTake(project, draft));
  } finally {
    rmSync(draft, {force: true})
  }
}

/** For a process that lives on after its run. A next lock that names nobody is a free one. */
export function releaseLock(project: Lockable): void {
  const last = lockNumbers(project).at(-1) ?? 0
  if (holderOf(project, last)?.pid === process.pid) writeFileSync(lockFile(project, last + 1), '', {flag: 'wx'})
}

function tryToTake(project: Lockable, draft: string): boolean {
  const last = lockNumbers(project).at(-1) ?? 0
  const holder = holderOf(project, last)
  if (holder?.pid === process.pid) return true
  if (holder?.mode === editMode) {
    // It is over in a moment, and taking the lock is synchronous.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20)
    return false
  }
  if (holder) {
    const message = `Another ${holder.mode} is running in this working tree: run ${holder.runId}, pid ${holder.pid}.`
    throw new Problem(message, `Follow it with \`${cli} status\`, or end it with \`${cli} stop\`.`)
  }
  try {
    linkSync(draft, lockFile(project, last + 1))
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false
    throw error
  }
  // If we were slow, our number may be one that a later holder had already tidied away.
  const numbers = lockNumbers(project)
  if (numbers.at(-1) !== last + 1) return false
  for (const number of numbers.slice(0, -1)) rmSync(lockFile(project, number), {force: true})
  return true
}

function holderOf(project: Lockable, number: number): Holder | undefined {
  const holder = readRecord(lockFile(project, number), holderSchema)
  return holder && platform.processes.isAlive(holder) ? holder : undefined
}

function lockNumbers(project: Lockable): number[] {
  const numbers = listFolder(project.treeState).flatMap((name) => name.match(/^lock\.(\d+)$/)?.[1] ?? [])
  return numbers.map(Number).sort((a, b) => a - b)
}

function lockFile(project: Lockable, number: number): string {
  return join(project.treeState, `lock.${number}`)
}

/** A run takes a change to a config file for the agent's, and undoes it. */
export function refuseDuringRun(project: Project): void {
  const holder = liveHolder(project)
  if (!holder) return
  throw new Problem(`A ${holder.mode} is running in this working tree.`, `Wait for it, or end it with \`${cli} stop\`.`)
}
