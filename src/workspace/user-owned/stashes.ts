import {isLockfile} from '../../model/lockfiles'
import type {Git} from '../../system/git'

export interface Stash {
  commit: string
  subject: string
}

export async function listStashes(git: Git): Promise<Stash[]> {
  return parse(await git.ask(['stash', 'list', '--format=%H %gs']))
}

/** Entries that have been popped or dropped, and so are reachable from nothing. This walks the whole history. */
export async function droppedStashes(git: Git): Promise<Stash[]> {
  const commits = (await git.ask(['prune', '--dry-run']))?.match(/^\w+(?= commit$)/gm)
  if (!commits) return []
  const log = ['log', '--no-walk', '--stdin', '--merges', '--format=%H %s']
  return parse(await git.ask(log, {input: commits.join('\n')}))
}

/** All working trees share one stash, and an entry names the branch that it was made on. */
export function branchOf({subject}: Stash): string | undefined {
  return subject.match(/^(?:WIP on|On) (\S+): /)?.[1]
}

export function isWorkersStash(stash: Stash): boolean {
  return Boolean(branchOf(stash)?.startsWith('ralph/worker/'))
}

export function pathsOfStash(git: Git, {commit}: Stash): Promise<string[]> {
  return git.paths(['stash', 'show', '--include-untracked', '--no-renames', '--name-only', '-z', commit])
}

/** The share of a stash's changed lines that the change from `base` to `tree` makes too. */
export async function shareInChange(git: Git, {commit}: Stash, base: string, tree: string): Promise<number> {
  const diff = ['diff-tree', '-r', '--patch', '--unified=0', '--no-commit-id']
  const untracked = (await git.ask([...diff, '--root', `${commit}^3`, '--'])) ?? ''
  const stashed = changedLines(`${await git.run([...diff, `${commit}^`, commit])}\n${untracked}`)
  const made = new Set(changedLines(await git.run([...diff, base, tree])))
  return stashed.filter((line) => made.has(line)).length / (stashed.length || 1)
}

/** Each with its file. An empty or binary file is one line. Two installs write the same lockfile, so those say nothing. */
function changedLines(patch: string): string[] {
  return patch.split(/^diff --git /m).flatMap((part) => {
    const [file = '', ...rest] = part.split('\n')
    if (!file || isLockfile(file)) return []
    const lines = rest.filter((line) => /^[+-]/.test(line) && !/^(\+\+\+|---) /.test(line))
    return (lines.length > 0 ? lines : [rest.join('').trim()]).map((line) => `${file}\n${line}`)
  })
}

function parse(log: string | undefined): Stash[] {
  return [...(log ?? '').matchAll(/^(\w+) (.*)/gm)].map(([, commit = '', subject = '']) => ({commit, subject}))
}
