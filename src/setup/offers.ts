import {statSync} from 'node:fs'
import {join} from 'node:path'
import {readSource} from '../importers/sources'
import type {Config} from '../model/config'
import {globMatcher} from '../model/globs'
import type {Plan} from '../model/plan'
import {Problem, unlessFails} from '../model/problem'
import {count} from '../model/text'
import {type Project, pathOf, shown} from '../project/locate'
import {specsIn} from '../project/specs'
import {problemOr} from '../project/user-file'
import {listFolder} from '../system/files'
import type {Offers, TaskFile} from '../ui/init-summary'
import {askSomeOf, askYesOrNo} from './ask'

/** Where other tools keep their task lists. Whether a file is one goes by its content. */
const places = [
  '{prd,features,feature_list,tasks}.json',
  '{@,}{IMPLEMENTATION_PLAN,fix_plan}.md',
  '{TODO,todo,TASKS,tasks,PRD,PLAN}.md',
  'tasks.{yaml,yml}',
  '{backlog,tasks}.csv',
  '{.ralph,ralph,plans,tasks}/{prd,features,tasks}.json',
  'scripts/ralph/prd.json',
  '.ralph/{@,}{ralph-tasks,fix_plan,IMPLEMENTATION_PLAN}.md',
  '.agent/tasks.json',
  '.ralphy/tasks.{yaml,yml}',
  '.taskmaster/tasks/tasks.json',
  '.beads/issues.jsonl',
  '.cursor/plans/*.plan.md',
  '.kiro/specs/*/tasks.md',
  'specs/*/tasks.md',
  'openspec/changes/*/tasks.md',
  'docs/plans/*.md',
  'docs/superpowers/plans/*.md',
]

const rootSpecs = 'specs'

/** The work that the repository has written down already, and that the project does not know of yet. */
export function findOffers(project: Project, config: Config, plan: Plan): Offers {
  const imported = new Set(plan.specs.map(({imported}) => imported?.from))
  const paths = places.flatMap((place) => filesAt(project.dir, place)).filter((path) => !imported.has(path))
  // Another folder would hide the specs that the project has.
  const isFree = !config.specsDir && specsIn(pathOf(project, 'specs')).length === 0
  const specs = isFree ? (unlessFails(() => specsIn(join(project.dir, rootSpecs))) ?? []) : []
  return {
    taskFiles: paths.flatMap((path) => taskFileAt(project, join(project.dir, path)) ?? []),
    specs: specs.length > 0 ? {folder: rootSpecs, count: specs.length} : undefined,
  }
}

/** Returns the offers that the user takes. Enter takes none. */
export async function askAboutOffers({taskFiles, specs}: Offers): Promise<{paths: string[]; specsDir?: string}> {
  const readable = taskFiles.filter(({isBroken}) => !isBroken).map(({path}) => path)
  const paths = readable.length > 0 ? await askSomeOf('Task files to import', readable, []) : []
  const takesSpecs = specs && (await askYesOrNo(`Use ${specs.folder}/ as the folder for specs?`, false))
  return {paths, specsDir: takesSpecs ? specs.folder : undefined}
}

function filesAt(dir: string, place: string): string[] {
  const below = (paths: string[], pattern: string): string[] => {
    const matches = globMatcher([pattern])
    const entriesOf = (path: string): string[] => unlessFails(() => listFolder(join(dir, path))) ?? []
    return paths.flatMap((path) =>
      entriesOf(path).flatMap((entry) => (matches(entry) ? (path ? `${path}/${entry}` : entry) : [])),
    )
  }
  const paths = place.split('/').reduce(below, [''])
  return paths.filter((path) => unlessFails(() => statSync(join(dir, path)).isFile() && statSync(join(dir, path)).size))
}

function taskFileAt(project: Project, file: string): TaskFile | undefined {
  const path = shown(file)
  const source = unlessFails(() => problemOr(() => readSource(project, path)))
  if (source instanceof Problem) return {path, about: source.message, isBroken: true}
  const open = source?.list?.tasks.filter(({status}) => status === 'pending').length
  if (open) return {path, about: count(open, 'open task')}
  // Half of these are prose, which `plan` can work from.
  return source && !source.list && path.endsWith('IMPLEMENTATION_PLAN.md')
    ? {path, about: 'a plan in prose'}
    : undefined
}
