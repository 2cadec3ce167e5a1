import {undoTrailer} from '../model/rework'
import {gitOutput} from '../system/repository'
import type {Project} from './locate'

export interface StandingCommit {
  hash: string
  /** More than one after a squash. */
  taskIds: string[]
}

/** The commits of these tasks that no later undo has taken back, newest first. Trailers outlast a rebase. */
export function standingCommits({repository}: Project, taskIds: readonly string[], range = 'HEAD'): StandingCommit[] {
  if (!repository) return []
  const greps = taskIds.flatMap((id) => [`--grep=Ralph-Task: ${id}`, `--grep=${undoTrailer}: ${id}`])
  const format = ['-z', '--no-show-signature', '--encoding=UTF-8', '--format=%H%n%B']
  const select = ['--topo-order', '--no-merges', '--ignore-missing', '--fixed-strings', ...greps, range, '--']
  const standing = new Set(taskIds)
  const commits: StandingCommit[] = []
  for (const record of gitOutput(repository.root, ['log', ...format, ...select]).split('\0')) {
    for (const id of valuesOf(undoTrailer, record)) standing.delete(id)
    const ids = valuesOf('Ralph-Task', record)
    if (ids.some((id) => standing.has(id))) commits.push({hash: record.slice(0, record.indexOf('\n')), taskIds: ids})
  }
  return commits
}

/** Anywhere in the message and perhaps indented, as a squash leaves them. */
function valuesOf(key: string, message: string): string[] {
  return message.match(new RegExp(`(?<=^ *${key}: ).+`, 'gm')) ?? []
}
