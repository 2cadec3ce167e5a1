import {execFileSync} from 'node:child_process'
import {mkdirSync, readFileSync, rmSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {isDeepStrictEqual} from 'node:util'
import {warning} from '../../model/events'
import type {Plan} from '../../model/plan'
import {mergePlans} from '../../model/plan-merge'
import {messageOf, unlessFails} from '../../model/problem'
import type {Merge} from '../../model/sync-task'
import {editJson, editJsonObject} from '../../project/json-file'
import {fileNames, homeName, scratchFolder} from '../../project/locate'
import {PlanStore} from '../../project/plan-store'
import {unlessMissing} from '../../system/files'
import {platform} from '../../system/platform/current'
import {gitOutput} from '../../system/repository'
import type {Checkout} from '../checkout'

type Content = Buffer | undefined
type Versions = Record<'base' | 'ours' | 'theirs', Content>

const logs: readonly string[] = [fileNames.progress, fileNames.learnings]

/** Merges `.ralph-wiggum/`, which never has a conflict left for an agent. Returns the function that takes it back. */
export function mergeOurFiles(checkout: Checkout, store: PlanStore, merge: Merge): () => void {
  const {git, home, ourFiles, project} = checkout
  const args = ['--literal-pathspecs', 'diff-tree', '-r', '-z', '--name-only', merge.shared, merge.commit, '--', home]
  const paths = gitOutput(git.root, args).split('\0')
  const before = new Map<string, Content>()
  const write = (name: string, content: Content): void => {
    ourFiles.replace(name, content)
    if (name === fileNames.plan) store.reload()
  }
  for (const path of paths.filter((each) => each && !checkout.isPrivate(each))) {
    const name = path.slice(home.length)
    const at = (commit: string): Content =>
      unlessFails(() => gitBytes(checkout, ['cat-file', '--filters', `${commit}:${path}`]))
    const ours = unlessMissing(() => readFileSync(join(project.home, name)))
    const versions = {base: at(merge.shared), ours, theirs: at(merge.commit)}
    const merged = (name === fileNames.plan ? mergePlan : mergeFile)(checkout, merge, versions, name)
    if (isDeepStrictEqual(merged, ours)) continue
    before.set(name, ours)
    write(name, merged)
  }
  return () => {
    for (const [name, content] of before) write(name, content)
  }
}

/** The logs keep the lines of both sides. Any other file is the user's word, which is on the other branch. */
function mergeFile(checkout: Checkout, {branch}: Merge, versions: Versions, name: string): Content {
  const {base, ours, theirs} = versions
  if (isDeepStrictEqual(ours, base) || isDeepStrictEqual(ours, theirs)) return theirs
  if (!ours || !theirs) return ours ?? theirs
  const folder = join(scratchFolder(checkout.project), 'merge')
  mkdirSync(folder, {recursive: true})
  const files = (['ours', 'base', 'theirs'] as const).map((side) => {
    writeFileSync(join(folder, side), versions[side] ?? '')
    return join(folder, side)
  })
  const how = logs.includes(name) ? ['--union'] : []
  const merged = unlessFails(() => gitBytes(checkout, ['merge-file', '--stdout', ...how, ...files]))
  rmSync(folder, {recursive: true, force: true})
  if (merged) return merged
  checkout.run.logs.keepFile(`before-sync/${name}`, join(checkout.project.home, name))
  const kept = "This branch's version is in before-sync/ in the run's logs."
  checkout.run.emit(warning(`Both branches changed ${homeName}/${name}, and that of ${branch} was taken. ${kept}`))
  return theirs
}

function mergePlan({project, run}: Checkout, {branch}: Merge, {base, ours, theirs}: Versions): Content {
  if (!theirs) return ours
  const textOf = (content: Content): string => content?.toString().replace(/^\uFEFF/, '') ?? ''
  const read = (text: string): Plan => new PlanStore(project, undefined, text).plan
  try {
    const their = read(textOf(theirs))
    if (!textOf(ours).trim() || isDeepStrictEqual(ours, base)) return theirs
    const our = read(textOf(ours))
    const old = unlessFails(() => read(textOf(base)))
    const text = edited(textOf(ours), our, mergePlans(old, our, their))
    read(text)
    return Buffer.from(text)
  } catch (error) {
    run.emit(warning(`The plan on ${branch} cannot be merged, so this branch keeps its own: ${messageOf(error)}`))
    return ours
  }
}

/** Only what differs is rewritten, so that comments and layout stay elsewhere. */
function edited(original: string, {specs: before, ...old}: Plan, {specs, ...rest}: Plan): string {
  const differs = (one: unknown, other: unknown): boolean => JSON.stringify(one) !== JSON.stringify(other)
  const changes = Object.entries(rest).filter(([key, value]) => differs(value, old[key]))
  let text = editJsonObject(original, [], Object.fromEntries(changes))
  for (const [index, spec] of specs.entries())
    if (differs(spec, before[index])) text = editJson(text, ['specs', index < before.length ? index : -1], spec)
  for (const _ of before.slice(specs.length)) text = editJson(text, ['specs', specs.length], undefined)
  return text
}

/** A spec may come with a picture. */
function gitBytes({git}: Checkout, args: readonly string[]): Buffer {
  const limits = {maxBuffer: Number.POSITIVE_INFINITY, timeout: 120_000}
  return execFileSync(platform.locate('git'), args, {
    cwd: git.root,
    env: git.env,
    stdio: 'pipe',
    windowsHide: true,
    ...limits,
  })
}
