import {cpSync, existsSync, mkdirSync, mkdtempSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {basename, join, relative} from 'node:path'
import {type Project, pathOf, temporaryPrefix} from '../project/locate'
import type {ExecContext} from '../sandbox/exec-context'
import {stampOf} from '../system/files'
import {Git, limitsOf} from '../system/git'
import {removeFolder} from '../system/odd-files'
import {canonical, isWithin} from '../system/platform/paths'

/** A copy of a working tree that anything may be done to. */
export interface TreeCopy {
  root: string
  /** Where a path of the original is in the copy. */
  twin(path: string): string
  discard(): void
}

/** Copies the `wanted` ones of the files that git sees, uncommitted ones included, with the history to read. */
export async function copyTree(run: ExecContext, from: string, wanted: (path: string) => boolean): Promise<TreeCopy> {
  const folder = canonical(mkdtempSync(join(run.sandbox?.annex ?? tmpdir(), temporaryPrefix(run.id))))
  const root = join(folder, basename(from))
  const twin = (path: string): string => join(root, relative(from, path))
  const discard = (): void => removeFolder(folder)
  try {
    const git = new Git(from, run.env, limitsOf(run))
    await git.run(['clone', '--quiet', '--shared', '--no-checkout', '--origin=origin', '--template=', '.', root])
    const copy = new Git(root, run.env, limitsOf(run))
    // With no remote, nothing can be pushed back.
    await copy.run(['config', '--remove-section', 'remote.origin'])
    await copy.run(['reset', '--quiet'])
    const listed = await git.paths(['ls-files', '-z', '--cached', '--others', '--exclude-standard'])
    for (const path of listed.map((name) => join(from, name))) {
      if (stampOf(path) && wanted(path))
        cpSync(path, twin(path), {recursive: true, verbatimSymlinks: true, filter: (file) => basename(file) !== '.git'})
    }
  } catch (error) {
    discard()
    throw error
  }
  return {root, twin, discard}
}

/** A copy of the project for an agent that plans or writes a spec. */
export async function copyProject(
  run: ExecContext,
  project: Project,
  root: string,
  alsoCopy: readonly string[],
  branch?: string,
): Promise<Pick<Project, 'dir' | 'home'> & Pick<TreeCopy, 'discard'>> {
  const {root: copyRoot, twin, discard} = await copyTree(run, root, (path) => !isWithin(project.home, path))
  try {
    const isPrivate = new Set([pathOf(project, 'localConfig'), pathOf(project, 'logs')])
    const filter = (path: string): boolean => !isPrivate.has(path) && basename(path) !== '.git'
    // Ours are copied even if git ignores them, and through links, which would lead back to the originals.
    cpSync(project.home, twin(project.home), {recursive: true, dereference: true, filter})
    for (const path of alsoCopy.filter((file) => !existsSync(twin(file)))) cpSync(path, twin(path), {dereference: true})
    mkdirSync(twin(project.dir), {recursive: true})
    // A clone has the other branches only under origin/.
    if (branch)
      await new Git(copyRoot, run.env, limitsOf(run)).run([
        'update-ref',
        `refs/heads/${branch}`,
        `refs/remotes/origin/${branch}`,
      ])
  } catch (error) {
    discard()
    throw error
  }
  return {dir: twin(project.dir), home: twin(project.home), discard}
}
