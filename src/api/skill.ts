import {join} from 'node:path'
import skill from '../../skills/ralph-wiggum/SKILL.md'
import {knownAgents} from '../agents/registry'
import {cli} from '../model/text'
import {loadConfig} from '../project/config'
import {programOf} from '../project/installed-agents'
import {requireProject, shown} from '../project/locate'
import {writeOutside} from '../setup/outside-files'
import {keepCopy} from '../setup/scaffold'
import {readText} from '../system/files'
import {refuseDuringRun} from './refuse-during-run'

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
