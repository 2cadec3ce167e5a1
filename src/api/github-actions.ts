import {join} from 'node:path'
import {knownAgents} from '../agents/registry'
import {Problem} from '../model/problem'
import {cli} from '../model/text'
import {loadConfig} from '../project/config'
import {requireProject, shown} from '../project/locate'
import {addMergeRules, keepCopy} from '../setup/scaffold'
import {readText, writeWhole} from '../system/files'
import {pathFrom} from '../system/platform/paths'
import {findRepository} from '../system/repository'
import {workflowText} from '../templates/workflow'
import {refuseDuringRun} from './refuse-during-run'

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
