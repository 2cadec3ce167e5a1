import {statSync} from 'node:fs'
import {Problem} from '../model/problem'
import {readText, unlessMissing} from '../system/files'
import {shown} from './locate'

// Far above real use: a file past them is a runaway script's, and checking it would take minutes.
const maxMegabytes = 20
const maxTasks = 50_000

/** The text of a plan or a config. One that is too large is refused unread. */
export function readWithinLimit(file: string): string | undefined {
  refuseLargeFile(shown(file), unlessMissing(() => statSync(file).size) ?? 0)
  return readText(file)
}

export function refuseLargeFile(name: string, bytes: number): void {
  if (bytes <= maxMegabytes * 1e6) return
  throw new Problem(
    `${name} is ${Math.ceil(bytes / 1e5) / 10} MB, and the limit is ${maxMegabytes} MB.`,
    'Restore it from git, or move its long texts into files of their own. Nothing was changed.',
  )
}

export function refuseManyTasks(name: string, tasks: number): void {
  if (tasks <= maxTasks) return
  throw new Problem(
    `${name} has ${tasks.toLocaleString('en')} tasks, and the limit is ${maxTasks.toLocaleString('en')}.`,
    'Take finished specs out of the plan, or split the project. Nothing was changed.',
  )
}
