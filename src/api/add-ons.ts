import {join} from 'node:path'
import skill from '../../skills/ralph-wiggum/SKILL.md'
import {knownAgents} from '../agents/registry'
import {Problem} from '../model/problem'
import {cli} from '../model/text'
import {loadConfig} from '../project/config'
import {programOf} from '../project/installed-agents'
import {type Project, requireProject, shown} from '../project/locate'
import {refuseDuringRun} from '../project/lock'
import {addMergeRules, keepCopy, writeOutside} from '../setup/scaffold'
import {installSchemas} from '../setup/schemas/json-schemas'
import {readText, writeWhole} from '../system/files'
import {pathFrom} from '../system/platform/paths'
import {findRepository} from '../system/repository'
import {workflowText} from '../templates/workflow'
import type {Feedback} from '../ui/print'

const sharedFolder = '.agents'
const ownFolders = new Map([
  ['claude', '.claude'],
  ['droid', '.factory'],
  ['qwen', '.qwen'],
])

export function installSkill(replaceEdited: boolean): Feedback[] {
  const project = requireProject()
  refuseDuringRun(project)
  const installed = knownAgents(loadConfig(project).config, project.dir).filter(programOf)
  const folders = new Set(installed.map(({id}) => ownFolders.get(id) ?? sharedFolder))
  return [...(folders.size > 0 ? folders : [sharedFolder])].map((folder) => {
    const file = join(project.dir, folder, 'skills', 'ralph-wiggum', 'SKILL.md')
    return install({name: 'skill', flag: '--skill', file, text: skill}, replaceEdited, () => {
      const isUsers = !writeOutside(project, file, skill) && project.repository
      return [`Installed the skill in ${shown(file)}${isUsers ? '. Commit it before you build.' : ''}`]
    })
  })
}

/** `write` returns what to tell the user. A file that they edited is replaced only on request, and a copy is kept. */
function install(
  {name, flag, file, text}: Record<'name' | 'flag' | 'file' | 'text', string>,
  replaceEdited: boolean,
  write: () => string[],
): Feedback {
  const present = readText(file)?.replaceAll('\r\n', '\n')
  if (present === undefined) return {lines: write(), warnings: []}
  if (present === text) return {lines: [`The ${name} is up to date in ${shown(file)}`], warnings: []}
  if (replaceEdited) return {lines: [`Kept your copy as ${shown(keepCopy(file))}`, ...write()], warnings: []}
  const how = `\`${cli} init ${flag} -f\` replaces it and keeps a copy.`
  return {lines: [], warnings: [`${shown(file)} differs from this version's and was left alone. ${how}`]}
}

export function workflowFile(): string {
  const repository = findRepository(process.cwd())
  if (repository) return join(repository.root, '.github', 'workflows', 'ralph-wiggum.yml')
  throw new Problem('--github-actions needs a git repository.', 'Run `git init` first.')
}

export function installWorkflow(file: string, replaceEdited: boolean): Feedback {
  const project = requireProject()
  refuseDuringRun(project)
  const {config} = loadConfig(project)
  const agent = knownAgents(config, project.dir).find(({id}) => id === (config.agents.build.agent ?? 'claude'))
  const text = workflowText(pathFrom(project.repository?.root ?? project.dir, project.dir), agent?.install)
  addMergeRules(project.home)
  return install({name: 'workflow', flag: '--github-actions', file, text}, replaceEdited, () => {
    writeWhole(file, text)
    return [
      `Wrote ${shown(file)}. Add the steps that your gates need, and commit it with the plan.`,
      `On GitHub, set the variable RALPH_PACKAGE to a git URL of ${cli}, and your agent's key as a secret.`,
    ]
  })
}

/** For a project that is set up already, whose templates stay as they are. Returns the files that it wrote. */
export function renewSchemas(project: Project): string[] {
  refuseDuringRun(project)
  return installSchemas(project).map(shown)
}
