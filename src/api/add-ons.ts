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
import {installSchemas} from '../setup/schemas/install'
import {readText, writeWhole} from '../system/files'
import {pathFrom} from '../system/platform/paths'
import {findRepository} from '../system/repository'
import {workflowText} from '../templates/workflow'

const sharedFolder = '.agents'
const ownFolders = new Map([
  ['claude', '.claude'],
  ['droid', '.factory'],
  ['qwen', '.qwen'],
])

export function installSkill(replaceEdited: boolean): {lines: string[]; warnings: string[]} {
  const project = requireProject()
  refuseDuringRun(project)
  const installed = knownAgents(loadConfig(project).config, project.dir).filter(programOf)
  const folders = new Set(installed.map(({id}) => ownFolders.get(id) ?? sharedFolder))
  const lines: string[] = []
  const warnings: string[] = []
  for (const folder of folders.size > 0 ? folders : [sharedFolder]) {
    const file = join(project.dir, folder, 'skills', 'ralph-wiggum', 'SKILL.md')
    const present = readText(file)?.replaceAll('\r\n', '\n')
    if (present === skill) {
      lines.push(`The skill is up to date in ${shown(file)}`)
    } else if (present !== undefined && !replaceEdited) {
      warnings.push(
        `${shown(file)} differs from this version's and was left alone. \`${cli} init --skill -f\` replaces it and keeps a copy.`,
      )
    } else {
      if (present !== undefined) lines.push(`Kept your copy as ${shown(keepCopy(file))}`)
      const isUsers = !writeOutside(project, file, skill) && project.repository
      lines.push(`Installed the skill in ${shown(file)}${isUsers ? '. Commit it before you build.' : ''}`)
    }
  }
  return {lines, warnings}
}

export function workflowFile(): string {
  const repository = findRepository(process.cwd())
  if (repository) return join(repository.root, '.github', 'workflows', 'ralph-wiggum.yml')
  throw new Problem('--github-actions needs a git repository.', 'Run `git init` first.')
}

export function installWorkflow(file: string, replaceEdited: boolean): {lines: string[]; warnings: string[]} {
  const project = requireProject()
  refuseDuringRun(project)
  const {config} = loadConfig(project)
  const agent = knownAgents(config, project.dir).find(({id}) => id === (config.agents.build.agent ?? 'claude'))
  const text = workflowText(pathFrom(project.repository?.root ?? project.dir, project.dir), agent?.install)
  addMergeRules(project.home)
  const present = readText(file)?.replaceAll('\r\n', '\n')
  if (present === text) return {lines: [`The workflow is up to date in ${shown(file)}`], warnings: []}
  if (present !== undefined && !replaceEdited) {
    const how = `\`${cli} init --github-actions -f\` replaces it and keeps a copy.`
    return {lines: [], warnings: [`${shown(file)} differs from this version's and was left alone. ${how}`]}
  }
  const lines = present === undefined ? [] : [`Kept your copy as ${shown(keepCopy(file))}`]
  writeWhole(file, text)
  lines.push(
    `Wrote ${shown(file)}. Add the steps that your gates need, and commit it with the plan.`,
    `On GitHub, set the variable RALPH_PACKAGE to a git URL of ${cli}, and your agent's key as a secret.`,
  )
  return {lines, warnings: []}
}

/** For a project that is set up already, whose templates stay as they are. Returns the files that it wrote. */
export function renewSchemas(project: Project): string[] {
  refuseDuringRun(project)
  return installSchemas(project).map(shown)
}
