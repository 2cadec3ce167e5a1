import {knownAgents} from '../agents/registry'
import {loadConfig} from '../project/config'
import {programOf} from '../project/installed-agents'
import {findProject} from '../project/locate'
import {childEnvironment} from '../system/child-environment'
import {versionOf} from '../system/programs'
import type {AgentListing} from '../ui/agent-list'

export function listAgents(): Promise<AgentListing[]> {
  const project = findProject()
  const {config, secrets} = loadConfig(project)
  return Promise.all(
    knownAgents(config, project?.dir ?? process.cwd()).map(async (agent) => {
      const {id, name, install = null} = agent
      const path = programOf(agent) ?? null
      // The user's own program might take `--version` for a prompt and set to work.
      const version = (path && install && (await versionOf(path, childEnvironment(secrets)))) || null
      return {id, name, installed: path !== null, version, path, install, unverified: agent.unverified ?? false}
    }),
  )
}
