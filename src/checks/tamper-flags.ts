import {join} from 'node:path'
import {rejected} from '../model/outcome'
import type {Merge} from '../model/sync-task'
import {type ChangedFile, findTampering, isWatched} from '../model/tamper/findings'
import {cut, oneLine, someOf} from '../model/text'
import {readText} from '../system/files'
import {statsOf} from '../system/odd-files'
import type {Trailers} from '../templates/commit-message'
import type {Checkpoint} from '../workspace/tree/checkpoint'
import type {Check} from './check'

const mostFlags = 10
const maxReadBytes = 2 ** 20
/** With its key, a trailer stays within commitlint's 100 characters. */
const longestFlag = 88

/** Notes the signs that the work has weakened the checks. With `"tamper": "reject"` they fail the try. */
export const tamperFlags: Check = {
  runs: 'always',
  async examine({run, tree: {checkpoint, merge}, work, gates, placed, findings}) {
    const {tamper} = run.config
    if (tamper === 'off' || !checkpoint) return undefined
    const commands = [...gates.commands, ...(placed?.task.verify ?? [])]
    const files = await watchedFiles(checkpoint, work.paths, commands, merge)
    const signs = findTampering(files, commands).map((line) => run.redact(oneLine(line)))
    const rest = signs.length - mostFlags
    findings.flags = [
      ...signs.slice(0, mostFlags).map((line) => cut(line, longestFlag)),
      ...(rest > 0 ? [`and ${rest} more`] : []),
    ]
    if (tamper === 'flag' || signs.length === 0) return undefined
    return rejected(
      'tamper',
      `The work weakens the checks: ${someOf(signs)}. Put that back as it was, and make the code pass.`,
    )
  },
}

export function flagTrailers(flags: readonly string[]): Trailers {
  return {'Ralph-Flag': flags}
}

async function watchedFiles(
  checkpoint: Checkpoint,
  paths: readonly string[],
  gates: readonly string[],
  merge?: Merge,
): Promise<ChangedFile[]> {
  const files: ChangedFile[] = []
  for (const path of new Set(paths)) {
    const file = join(checkpoint.checkout.git.root, path)
    const stats = statsOf(file)
    if (stats?.isFile() && stats.size > maxReadBytes) continue
    // A test that has become a link or a folder is gone.
    const after = stats?.isFile() ? readText(file)?.trimEnd() : undefined
    // What the other branch did to a file is not the agent's doing.
    const source = merge?.conflicts.includes(path) ? undefined : merge?.tree
    if (isWatched(path, after, gates))
      files.push({path, before: (await checkpoint.earlierText(path, source))?.trimEnd(), after})
  }
  return files
}
