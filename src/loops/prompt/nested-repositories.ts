import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {isBuildOutput} from '../../model/file-kinds'
import {unlessFails} from '../../model/problem'
import {filesBelow, stampOf} from '../../system/files'
import type {Git} from '../../system/git'
import {namesIn} from '../../system/odd-files'

/** How far below an ignored folder a repository is looked for, as in `checkouts/acme/api`. */
const deepest = 2

/**
 * Differs once a file or a commit has changed in a repository that `git` ignores. Such work enters no commit of ours,
 * but it is progress.
 */
export async function nestedRepositoriesStamp(git: Git): Promise<string> {
  const ignored = await git.ask(['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'])
  const folders = ignored?.split('\0').filter((path) => path.endsWith('/')) ?? []
  return folders
    .flatMap((folder) => repositoriesIn(git.root, folder, 0))
    .flatMap(stampsIn)
    .join()
}

function repositoriesIn(root: string, folder: string, depth: number): string[] {
  const path = join(root, folder)
  if (existsSync(join(path, '.git'))) return [path]
  if (depth === deepest || isBuildOutput(folder)) return []
  return (unlessFails(() => namesIn(path)) ?? []).flatMap((name) =>
    repositoriesIn(root, `${folder}${name}/`, depth + 1),
  )
}

/** From the files alone, since git would run programs that the agent may have named in that repository's config. */
function stampsIn(repository: string): string[] {
  const isNoise = (path: string): boolean => path === '.git' || isBuildOutput(path) || isBuildOutput(`${path}/`)
  const files = unlessFails(() => filesBelow(repository, isNoise)) ?? []
  return [...files, '.git/logs/HEAD'].map((path) => stampOf(join(repository, path)))
}
