import {join} from 'node:path'
import {globMatcher} from '../model/globs'
import {type Objection, rejected} from '../model/outcome'
import {someOf} from '../model/text'
import type {ExecContext} from '../sandbox/exec-context'
import {Git} from '../system/git'
import {pathFrom} from '../system/platform/paths'
import {brief} from '../workspace/park/set-aside-store'
import type {Tree} from '../workspace/tree/tree'
import type {Check} from './check'

/** Undoes changes to the paths in `protect`, which fail the try. */
export const protectedFiles: Check = {
  runs: 'always',
  examine: ({run, tree, work}) => undoProtected(run, tree, work.undoneOurFiles),
}

/** The gates run what the agent wrote, which may itself rewrite a protected file. */
export const protectedFilesAfterGates: Check = {
  runs: 'when-done',
  async examine({run, tree, work}) {
    if (run.config.protect.length === 0) return undefined
    const ours = [...work.undoneOurFiles, ...(await tree.inspect()).undoneOurFiles]
    return undoProtected(run, tree, ours, 'After the gates ran: ')
  },
}

async function undoProtected(
  {config, project}: ExecContext,
  tree: Tree,
  ours: readonly string[],
  when = '',
): Promise<Objection | undefined> {
  if (config.protect.length === 0 || !tree.checkpoint) return undefined
  const matches = globMatcher(config.protect)
  const root = project.repository?.root ?? project.dir
  const paths = await tree.undo(tree.merge?.tree ?? tree.checkpoint.base, (path) =>
    matches(pathFrom(project.dir, join(root, path))),
  )
  const undone = new Set([...paths.map(brief), ...ours])
  if (undone.size === 0) return undefined
  // Or the next attempt would seem to have made these changes.
  await tree.inspect()
  const advice = `Leave ${someOf(config.protect)} as it is, and make the code fit.`
  return rejected('protected', `${when}Changes to protected files were undone: ${someOf([...undone])}. ${advice}`)
}

/** A misspelt pattern, or one for ignored files, would protect nothing and say nothing. */
export async function idlePatterns({config, env}: ExecContext, dir: string): Promise<string[]> {
  if (config.protect.length === 0) return []
  const files = await new Git(dir, env).paths(['ls-files', '-z', '--cached', '--others', '--exclude-standard'])
  return config.protect.filter((pattern) => !pattern.startsWith('!') && !files.some(globMatcher([pattern])))
}
