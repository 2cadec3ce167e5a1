import {existsSync} from 'node:fs'
import {homedir} from 'node:os'
import {dirname, join, relative, resolve} from 'node:path'
import type {Agent} from '../agents/agent'
import {
  copiesFolder,
  fileNames,
  homeName,
  pathOf,
  repositoryState,
  userConfigFile,
  userStateFolder,
} from '../project/locate'
import {listFolder} from '../system/files'
import {Git} from '../system/git'
import type {ExecContext} from './exec-context'
import type {Access} from './sandbox'

/** Who is to run where. */
export interface LaunchPurpose {
  cwd: string
  agent?: Agent
  /** It plans or writes a spec, and hands that in under `.ralph-wiggum/`. */
  drafts?: boolean
}

export interface Place {
  tree: string
  /** The project's folder in that tree. */
  dir: string
  home: string
}

/** The checkout, a worktree or a copy. Told from the path alone, since git would ask files in the tree. */
export function placeOf({project}: ExecContext, cwd: string): Place {
  const root = project.repository?.root ?? project.dir
  const within = project.dir.slice(root.length)
  const tree = cwd.endsWith(within) && cwd !== root ? cwd.slice(0, cwd.length - within.length) : cwd
  const dir = join(tree, within)
  return {tree, dir, home: join(dir, homeName)}
}

/** Our own git commands and writes happen outside the sandbox, so whatever steers them is read-only inside. */
export async function accessFor(run: ExecContext, purpose: LaunchPurpose): Promise<Access> {
  const {agent, drafts} = purpose
  const {tree, home} = placeOf(run, purpose.cwd)
  const {project} = run
  const {repository} = project
  const ourFiles = drafts ? listFolder(home).filter((name) => name !== fileNames.plan && !/^draft-/.test(name)) : ['']
  const gitPaths = repository ? [repository.commonDir, ...(drafts ? [] : await steersGit(run, tree))] : []
  return {
    tree,
    writable: drafts ? [home] : [],
    readOnly: [...new Set([join(tree, '.git'), ...gitPaths, ...ourFiles.map((name) => join(home, name))])],
    readable: [
      project.home,
      ...(repository ? [repository.commonDir] : []),
      ...run.references.map(({path}) => resolve(project.dir, path)),
    ],
    secrets: [
      ...new Set([pathOf({home}, 'localConfig'), pathOf(project, 'localConfig')]),
      pathOf({home: copiesFolder(project)}, 'localConfig'),
      userConfigFile(),
      // These also hold the copies of other projects.
      userStateFolder(),
      ...(repository ? [repositoryState(repository)] : []),
    ],
    agent: agent && {id: agent.id, state: agent.state?.(run.env, homedir()) ?? []},
  }
}

/** The hooks, wherever they are kept, and the submodules, in which git would obey a config of the agent's. */
async function steersGit({env}: ExecContext, tree: string): Promise<string[]> {
  if (!existsSync(join(tree, '.git'))) return []
  const git = new Git(tree, env)
  const [hooks, entries] = await Promise.all([git.hooksFolder(), git.paths(['ls-files', '--stage', '-z'])])
  const submodules = entries.flatMap((entry) => entry.match(/^160000 [^\t]*\t(.*)/s)?.[1] ?? [])
  const isWholeTree = !relative(tree, resolve(tree, hooks))
  const isDisabled = dirname(hooks) === '/dev'
  return [...(isWholeTree || isDisabled ? [] : [hooks]), '.gitmodules', ...submodules].map((path) =>
    resolve(tree, path),
  )
}
