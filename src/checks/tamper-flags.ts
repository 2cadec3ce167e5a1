import {lstatSync} from 'node:fs'
import {join} from 'node:path'
import type {RunContext} from '../attempt/run-context'
import {type ChangedFile, findTampering, isWatched} from '../model/tamper/findings'
import {cut, oneLine, someOf} from '../model/text'
import {readText, unlessMissing} from '../system/files'
import type {Trailers} from '../templates/commit-message'
import type {Checkpoint} from '../workspace/tree/checkpoint'
import type {Inspection, Tree} from '../workspace/workspace'
import {inspectProtected} from './protected-files'

const mostFlags = 10
const maxReadBytes = 2 ** 20
/** With its key, a trailer stays within commitlint's 100 characters. */
const longestFlag = 88

export interface FlaggedInspection extends Inspection {
  flags: string[]
}

/** Inspects the work, and adds the signs that it has weakened the checks. With `"tamper": "reject"` they fail the try. */
export async function inspectWork(
  run: RunContext,
  transaction: Tree,
  gates: readonly string[],
): Promise<FlaggedInspection> {
  const inspection = await inspectProtected(run, transaction)
  const {work} = transaction
  const {tamper} = run.config
  if (tamper === 'off' || !work || inspection.cause) return {...inspection, flags: []}

  const findings = findTampering(await watchedFiles(work, inspection.paths, gates), gates).map((line) =>
    run.redact(oneLine(line)),
  )
  const rest = findings.length - mostFlags
  const flags = [
    ...findings.slice(0, mostFlags).map((line) => cut(line, longestFlag)),
    ...(rest > 0 ? [`and ${rest} more`] : []),
  ]
  if (tamper === 'flag' || flags.length === 0) return {...inspection, flags}

  const summary = `The work weakens the checks: ${someOf(findings)}. Put that back as it was, and make the code pass.`
  return {...inspection, flags, cause: {kind: 'tamper', summary}}
}

export function flagTrailers(flags: readonly string[]): Trailers {
  return {'Ralph-Flag': flags}
}

async function watchedFiles(
  work: Checkpoint,
  paths: readonly string[],
  gates: readonly string[],
): Promise<ChangedFile[]> {
  const files: ChangedFile[] = []
  for (const path of new Set(paths)) {
    const file = join(work.checkout.git.root, path)
    const stats = unlessMissing(() => lstatSync(file))
    if (stats?.isFile() && stats.size > maxReadBytes) continue
    // A test that has become a link or a folder is gone.
    const after = stats?.isFile() ? readText(file)?.trimEnd() : undefined
    if (isWatched(path, after, gates)) files.push({path, before: (await work.earlierText(path))?.trimEnd(), after})
  }
  return files
}
