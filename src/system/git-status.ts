import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {type Git, GitFailure} from './git'
import {obstacleTo} from './odd-files'

export interface Change {
  /** From the repository's root. A nested repository ends in a slash. */
  path: string
  /** Not in HEAD. */
  isNew: boolean
  staged: boolean
  unstaged: boolean
  conflicted: boolean
  submodule?: 'moved' | 'dirty'
  /** Git could not look at it, so there may be any change in it. */
  unreadable?: boolean
}

export interface TreeStatus {
  /** Undefined before the first commit. */
  head?: string
  /** Undefined when HEAD is detached. */
  branch?: string
  changes: Change[]
  /** A folder that is ignored as a whole ends in a slash. */
  ignored: string[]
}

export async function treeStatus(git: Git): Promise<TreeStatus> {
  const flags = ['--porcelain=v2', '--branch', '--no-ahead-behind', '--no-renames', '--untracked-files=all', '-z']
  const {ok, stdout, stderr} = await git.attempt(['status', ...flags, '--ignored=matching'], {env: {LC_ALL: 'C'}})
  if (!ok) throw new GitFailure(`git status failed: ${stderr}`)
  const records = stdout.split('\0').filter(Boolean)
  const header = (name: string, none: string): string | undefined => {
    const value = records.find((record) => record.startsWith(`# ${name} `))?.slice(name.length + 3)
    return value === none ? undefined : value
  }
  const listed = records.filter((record) => !/^[#!]/.test(record)).map(parseChange)
  const gone = behindLinks(git.root, stderr)
  return {
    head: header('branch.oid', '(initial)'),
    branch: header('branch.head', '(detached)'),
    changes: [...withDeletions(listed, gone), ...unreadableIn(stderr).filter(({path}) => !gone.has(path))],
    ignored: records.flatMap((record) => (record.startsWith('! ') ? record.slice(2) : [])),
  }
}

/** Where a folder has become a link that cannot be followed, git complains of its files and does not list them as deleted. */
function behindLinks(root: string, stderr: string): Set<string> {
  const paths = stderr.match(/^.+(?=: [^:\n]+$)/gm) ?? []
  return new Set(paths.filter((path) => obstacleTo(root, path)))
}

function withDeletions(listed: readonly Change[], gone: ReadonlySet<string>): Change[] {
  const changes = new Map(listed.flatMap((change) => (gone.has(change.path) ? [[change.path, change]] : [])))
  const deletions = [...gone].map(
    (path): Change => ({path, isNew: false, staged: false, conflicted: false, ...changes.get(path), unstaged: true}),
  )
  return [...deletions, ...listed.filter(({path}) => !gone.has(path))]
}

/** Git only warns of what it cannot look at, and goes on as if nothing had changed there. */
function unreadableIn(stderr: string): Change[] {
  const warnings = [
    /(?<=^warning: could not open directory ').*(?=': (Permission denied|File ?name too long)$)/gm,
    // Git cuts a message short at 4 KiB, and so before its reason.
    /(?<=^warning: could not open directory ').{1000,}\/(?=[^/':]*$)/gm,
    /^(?!warning: |error: ).*(?=: Permission denied$)/gm,
  ]
  const paths = warnings.flatMap((warning) => stderr.match(warning) ?? [])
  return [...new Set(paths)].map((path) => ({
    path,
    isNew: true,
    staged: false,
    unstaged: true,
    conflicted: false,
    unreadable: true,
  }))
}

function parseChange(record: string): Change {
  const [kind, states = '', submodule = '', ...rest] = record.split(' ')
  if (kind === '?') return {path: record.slice(2), isNew: true, staged: false, unstaged: true, conflicted: false}
  return {
    path: rest.slice(kind === 'u' ? 7 : 5).join(' '),
    isNew: states.includes('A'),
    staged: states[0] !== '.',
    unstaged: states[1] !== '.',
    conflicted: kind === 'u',
    submodule: submodule.startsWith('S') ? (submodule.endsWith('..') ? 'moved' : 'dirty') : undefined,
  }
}

const operationMarkers = {
  'rebase-apply/applying': 'am',
  'rebase-apply': 'rebase',
  'rebase-merge': 'rebase',
  MERGE_HEAD: 'merge',
  REVERT_HEAD: 'revert',
  CHERRY_PICK_HEAD: 'cherry-pick',
  sequencer: 'cherry-pick',
}

/** The git command that is half done in this working tree, if any. */
export async function unfinishedOperation(git: Git, gitDir: string): Promise<string | undefined> {
  const exists = (name: string): boolean => existsSync(join(gitDir, name))
  // Two of the markers are refs. Where refs are files, looking spares a process for each task.
  const args = ['for-each-ref', '--include-root-refs', '--format=%(refname)', 'REVERT_HEAD', 'CHERRY_PICK_HEAD']
  const refs = exists('reftable') ? (await git.run(args)).split('\n') : []
  return Object.entries(operationMarkers).find(([marker]) => refs.includes(marker) || exists(marker))?.[1]
}
