import {join, posix} from 'node:path'
import {packageManifest} from '../../project/package-manifest'
import {readText} from '../../system/files'
import {statsOf} from '../../system/odd-files'
import {pathFrom} from '../../system/platform/paths'
import type {Checkpoint} from '../../workspace/tree/checkpoint'
import {roleOf, scriptsRunBy} from './file-roles'
import {losesTests, withPresentTests} from './inline-tests'

const maxReadBytes = 2 ** 20

/** A changed file, which goes back to the checkpoint, or else becomes `text`. */
export interface Removal {
  path: string
  text?: string
}

/** The part of a task's change that is not its tests. */
export interface SplitWork {
  work: Removal[]
  harness: Removal[]
  /** The files of `work` whose tests cannot stay behind. */
  withTestsInside: string[]
}

export async function splitWork(
  checkpoint: Checkpoint,
  paths: readonly string[],
  verify: readonly string[],
): Promise<SplitWork> {
  const {git, project} = checkpoint.checkout
  const scripts = scriptsRunBy(verify, packageManifest(project.dir).scripts).map((script) =>
    posix.join(pathFrom(git.root, project.dir), script),
  )
  const split: SplitWork = {work: [], harness: [], withTestsInside: []}
  for (const path of new Set(paths)) {
    const role = roleOf(path, scripts)
    if (role === 'harness') split.harness.push({path})
    if (role !== 'work') continue
    const file = join(git.root, path)
    const stats = statsOf(file)
    const after = (stats?.isFile() && stats.size <= maxReadBytes && readText(file)) || ''
    const mayHoldTests = losesTests(path, after, '') || (after !== '' && path.endsWith('.rs'))
    const before = mayHoldTests ? await checkpoint.earlierText(path) : undefined
    const text = before === undefined ? undefined : withPresentTests(path, before, after)
    if (text !== after) split.work.push({path, text})
    if (losesTests(path, after, text ?? before ?? '')) split.withTestsInside.push(path)
  }
  return split
}
