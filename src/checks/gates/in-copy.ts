import {mkdirSync, symlinkSync} from 'node:fs'
import {dirname, join, resolve} from 'node:path'
import {homeName} from '../../project/locate'
import {placeOf} from '../../sandbox/access'
import type {ExecContext} from '../../sandbox/exec-context'
import {stampOf} from '../../system/files'
import {Git, limitsOf} from '../../system/git'
import {isWithin} from '../../system/platform/paths'
import {copyTree, type TreeCopy} from '../../workspace/tree-copy'
import {type GateCall, type GateRun, runGate} from './run-gate'

/**
 * Runs a gate in a copy of its tree, to find out whether our folder is what it objects to. Of that folder the copy
 * has nothing, or only what a commit would hold. What git ignores elsewhere, such as installed packages, is linked.
 */
export async function runGateInCopy(run: ExecContext, call: GateCall, ours: 'nothing' | 'committed'): Promise<GateRun> {
  const {tree, home} = placeOf(run, call.dir)
  const {root, twin, discard} = await copyTree(run, tree, (path) => ours === 'committed' || !isWithin(home, path))
  try {
    await linkIgnored(run, call.dir, twin)
    const dir = twin(call.dir)
    if (ours === 'nothing')
      await new Git(root, run.env, limitsOf(run)).run([
        'rm',
        '-r',
        '--quiet',
        '--cached',
        '--ignore-unmatch',
        join(dir, homeName),
      ])
    const result = await runGate(run, {...call, dir})
    // Read now, since its files go with the copy.
    if (result.kind === 'failed') result.report()
    return result
  } finally {
    discard()
  }
}

/** Calls `use` with the place of `dir` in a clean checkout of a commit, into which what git ignores is linked. */
export async function inCopyOfCommit<Result>(
  run: ExecContext,
  dir: string,
  commit: string,
  use: (dir: string) => Promise<Result>,
): Promise<Result> {
  const {root, twin, discard} = await copyTree(run, placeOf(run, dir).tree, () => false)
  try {
    await new Git(root, run.env, limitsOf(run)).run(['reset', '--hard', '--quiet', commit])
    await linkIgnored(run, dir, twin)
    mkdirSync(twin(dir), {recursive: true})
    return await use(twin(dir))
  } finally {
    discard()
  }
}

async function linkIgnored(run: ExecContext, dir: string, twin: TreeCopy['twin']): Promise<void> {
  const {tree, home} = placeOf(run, dir)
  const ignored = await new Git(tree, run.env, limitsOf(run)).paths([
    'ls-files',
    '-z',
    '--others',
    '--ignored',
    '--exclude-standard',
    '--directory',
  ])
  for (const path of ignored.map((name) => resolve(tree, name))) {
    if (isWithin(home, path) || stampOf(twin(path))) continue
    mkdirSync(dirname(twin(path)), {recursive: true})
    symlinkSync(path, twin(path), 'junction')
  }
}
