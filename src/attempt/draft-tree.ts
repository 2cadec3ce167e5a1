import {cpSync, existsSync, mkdirSync, mkdtempSync, rmSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {basename, join, relative} from 'node:path'
import {type Project, pathOf} from '../project/locate'
import {stampOf} from '../system/files'
import {Git} from '../system/git'
import {canonical} from '../system/platform/paths'
import type {Repository} from '../system/repository'
import type {RunContext} from './run-context'

/** A copy of the project that an agent may do anything to. */
export interface DraftTree extends Pick<Project, 'dir' | 'home'> {
  discard(): void
}

/** Copies the working tree, uncommitted files included, to a temporary folder with the history to read. */
export async function copyTree(
  run: RunContext,
  repository: Repository,
  alsoCopy: readonly string[],
): Promise<DraftTree> {
  const {project} = run
  const folder = canonical(mkdtempSync(join(run.sandbox?.annex ?? tmpdir(), draftPrefix(run.id))))
  const root = join(folder, basename(repository.root))
  const twin = (path: string): string => join(root, relative(repository.root, path))
  const discard = (): void => rmSync(folder, {recursive: true, force: true})
  try {
    const git = new Git(repository.root, run.env)
    await git.run(['clone', '--quiet', '--shared', '--no-checkout', '--origin=origin', '--template=', '.', root])
    const copy = new Git(root, run.env)
    // With no remote, nothing can be pushed back.
    await copy.run(['config', '--remove-section', 'remote.origin'])
    await copy.run(['reset', '--quiet'])

    const isPrivate = new Set([pathOf(project, 'localConfig'), pathOf(project, 'logs')])
    const filter = (path: string): boolean => !isPrivate.has(path) && basename(path) !== '.git'
    const listed = await git.paths(['ls-files', '-z', '--cached', '--others', '--exclude-standard'])
    for (const path of listed.map((name) => join(repository.root, name))) {
      if (stampOf(path) && !path.startsWith(project.home))
        cpSync(path, twin(path), {recursive: true, verbatimSymlinks: true, filter})
    }
    // Ours are copied even if git ignores them, and through links, which would lead back to the originals.
    cpSync(project.home, twin(project.home), {recursive: true, dereference: true, filter})
    for (const path of alsoCopy.filter((file) => !existsSync(twin(file)))) cpSync(path, twin(path), {dereference: true})
    mkdirSync(twin(project.dir), {recursive: true})
  } catch (error) {
    discard()
    throw error
  }
  return {dir: twin(project.dir), home: twin(project.home), discard}
}

/** By which a recovery knows a crashed run's copies in the temporary folder. */
export function draftPrefix(runId: string): string {
  return `ralph-${runId}-`
}
