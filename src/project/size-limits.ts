import {Problem} from '../model/problem'

// Far above real use: a file past them is a runaway script's, and checking it would take minutes.
export const maxMegabytes = {file: 20, prompt: 2} as const
const maxTasks = 50_000
export const maxDepth = 100

export function refuseLargeFile(name: string, bytes: number, megabytes: number = maxMegabytes.file): void {
  if (bytes <= megabytes * 1e6) return
  throw new Problem(
    `${name} is ${Math.ceil(bytes / 1e5) / 10} MB, and the limit is ${megabytes} MB.`,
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

export function nestedTooDeeply(name: string, line: number): Problem {
  return new Problem(
    `${name}, line ${line}: nested more than ${maxDepth} levels deep, which is the limit.`,
    'Flatten it, then run the command again. Nothing was changed.',
  )
}
