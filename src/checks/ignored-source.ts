import {warning} from '../model/events'
import {sourceKind} from '../model/file-kinds'
import {rejected} from '../model/outcome'
import {someOf} from '../model/text'
import type {Checkpoint} from '../workspace/tree/checkpoint'
import type {Check} from './check'

/** The gates see a new file that git ignores, and a fresh clone does not. It runs after them, to know their own output. */
export const ignoredSource: Check = {
  runs: 'once-when-done',
  followsGates: ({work}) => Boolean(work.ignoredSource?.length),
  async examine({run, tree: {checkpoint}, work: {ignoredSource: paths = []}, env}) {
    if (!checkpoint || paths.length === 0) return undefined
    const code = paths.filter((path) => sourceKind(path) === 'code')
    const overlooked = await ignoredByOldRules(checkpoint, code)
    if (overlooked.length > 0)
      return rejected(
        'tree',
        `Git ignores these new files, so the commit would lack them: ${someOf(overlooked)}. If they are source, make an exception in .gitignore or run \`git add -f\` on them. If you generated them or no longer need them, delete them.`,
      )
    run.emit(warning(`${env.RALPH_TASK_ID} made files that git ignores, so its commit lacks them: ${someOf(paths)}.`))
    return undefined
  },
}

/** Each with its rule. A rule that the task itself has added is meant. */
async function ignoredByOldRules(checkpoint: Checkpoint, paths: readonly string[]): Promise<string[]> {
  if (paths.length === 0) return []
  const {git} = checkpoint.checkout
  const output = await git.ask(['check-ignore', '--verbose', '-z', '--stdin'], {
    input: paths.join('\0'),
    literal: false,
  })
  const changed = new Set(await checkpoint.changedSince(checkpoint.base))
  const overlooked: string[] = []
  for (const [, file = '', rule = '', path] of (output ?? '').matchAll(/([^\0]*)\0\d*\0([^\0]*)\0([^\0]*)\0/g)) {
    const isOld = !changed.has(file) || (await checkpoint.earlierText(file))?.split(/\s*\n/).includes(rule)
    if (isOld) overlooked.push(`${path} (by "${rule}" in ${file})`)
  }
  return overlooked
}
