import {existsSync, mkdirSync, writeFileSync} from 'node:fs'
import {delimiter, dirname, join} from 'node:path'
import type {Checkpoint} from '../../workspace/tree/checkpoint'
import {copyTree, type TreeCopy} from '../../workspace/tree-copy'
import type {Submission} from '../check'
import {type GateRun, runGate} from '../gates/run-gate'
import {copyInstalled} from './copy-installed'
import type {Removal} from './split-work'

export interface Trial {
  commands: readonly string[]
  removals: readonly Removal[]
  /** For its logs. */
  name: string
}

/**
 * Runs commands, up to the first that fails, in a fresh copy of the tree that lacks some of the work. The tree itself
 * is only read, so a kill at any instant costs nothing. `ran` counts the commands that were started.
 */
export async function verifyWithout(
  {run, gates, tree, work, placed, env, stop}: Submission,
  checkpoint: Checkpoint,
  {commands, removals, name}: Trial,
): Promise<GateRun & {ran: number}> {
  const {checkout} = checkpoint
  const {root} = checkout.git
  const removed = new Set(removals.map(({path}) => join(root, path)))
  const copy = await copyTree(run, root, (path) => !removed.has(path))
  try {
    await putEarlierFiles(checkpoint, copy, removals)
    await copyInstalled(checkout, copy, work.paths, stop)
    const dir = copy.twin(tree.dir)
    mkdirSync(dir, {recursive: true})
    // An editable install leads to the real tree, and this outranks it.
    const imports = importRoots(root, work.paths).map(copy.twin)
    const python = imports.length > 0 && {PYTHONPATH: imports.concat(env.PYTHONPATH || []).join(delimiter)}
    const whichTry = `${placed?.task.id.replace(/[^\w-]/g, '_').slice(0, 80)}-${env.RALPH_ATTEMPT}`
    for (const [index, command] of commands.entries()) {
      const logName = `proof-${whichTry}-${name}-${index + 1}.log`
      const result = await gates.inTurn(() => runGate(run, {command, dir, env: {...env, ...python}, stop, logName}))
      if (result.kind !== 'passed') return {...result, ran: index + 1}
    }
    return {kind: 'passed', ran: commands.length}
  } finally {
    copy.discard()
  }
}

/** The real repository writes them, because only it knows its filters and line endings. */
async function putEarlierFiles(checkpoint: Checkpoint, {root}: TreeCopy, removals: readonly Removal[]): Promise<void> {
  const {git} = checkpoint.checkout
  const paths = removals.map(({path}) => path)
  const added = new Set(await checkpoint.added(paths))
  const input = paths.filter((path) => !added.has(path)).join('\0')
  if (!input) return
  const env = {GIT_INDEX_FILE: join(root, '.git', 'earlier-index')}
  await git.run(['read-tree', checkpoint.base], {env})
  await git.run(['checkout-index', '--force', `--prefix=${root}/`, '-z', '--stdin'], {env, input})
  for (const {path, text} of removals) if (text !== undefined) writeFileSync(join(root, path), text)
}

/** The folders from which Python imports the changed modules. */
function importRoots(root: string, paths: readonly string[]): string[] {
  const above = (folder: string): string =>
    folder !== root && existsSync(join(folder, '__init__.py')) ? above(dirname(folder)) : folder
  const modules = paths.filter((path) => path.endsWith('.py'))
  return [...new Set(modules.map((path) => above(join(root, path.match(/^(.*\/)?src(?=\/)/)?.[0] ?? dirname(path)))))]
}
