import {gitOutput} from '../system/repository'
import type {Project} from './locate'

export interface TaskCommit {
  hash: string
  /** In milliseconds. A rebase keeps it, as it keeps the nonce. */
  authoredAt: number
  nonce?: string
  /** The message without its subject and trailers, which is the agent's account. */
  body: string
}

/** What the journal noted when a task landed. */
interface Landing {
  commit?: string
  at: string
}

/** Not only in the last paragraph, and perhaps indented: a squash puts several messages in one. */
const taskTrailer = /^ *Ralph-Task: (.+)$/gm

/** Each task's commits among `revisions`, newest first. */
export function taskCommits(project: Project, revisions: readonly string[] = ['HEAD']): Map<string, TaskCommit[]> {
  const commits = new Map<string, TaskCommit[]>()
  if (!project.repository) return commits
  const select = ['--ignore-missing', '--fixed-strings', '--grep=Ralph-Task: ', ...revisions, '--']
  const format = ['-z', '--no-show-signature', '--encoding=UTF-8', '--format=%H %at%n%b']
  for (const record of gitOutput(project.repository.root, ['log', ...format, ...select]).split('\0')) {
    const [, hash = '', seconds, message = ''] = record.match(/^(\w+) (\d+)\n(.*)$/s) ?? []
    const commit = {
      hash,
      authoredAt: Number(seconds) * 1000,
      nonce: message.match(/^Ralph-Nonce: (.+)$/m)?.[1],
      body: message.replace(/^(Closes #\d+\n+)? *Ralph-Task: .*/ms, '').trim(),
    }
    for (const [, id = ''] of message.matchAll(taskTrailer)) commits.set(id, [...(commits.get(id) ?? []), commit])
  }
  return commits
}

export type CommitFinder = (taskId: string, landing?: Landing) => TaskCommit | undefined

/** Finds a task's commit as it is now, whatever a rebase did to its hash. The current branch is preferred to others. */
export function commitFinder(project: Project): CommitFinder {
  let here: Map<string, TaskCommit[]> | undefined
  let elsewhere: typeof here
  return (taskId, landing) => {
    here ??= taskCommits(project)
    const own = here.get(taskId) ?? []
    const unchanged = own.find(({hash}) => !landing || hash === landing.commit)
    if (unchanged) return unchanged
    elsewhere ??= taskCommits(project, ['--branches', '--not', 'HEAD'])
    const all = [...own, ...(elsewhere.get(taskId) ?? [])]
    if (!landing) return all[0]
    const original = all.find(({hash}) => hash === landing.commit)
    if (original) return own.find(({nonce}) => nonce === original.nonce) ?? original
    // A task may have landed more than once. A squash has a later date than any landing.
    const earlier = all.filter(({authoredAt}) => authoredAt <= Date.parse(landing.at))
    return earlier.sort((a, b) => b.authoredAt - a.authoredAt)[0] ?? all[0]
  }
}
