import {builtInAgents} from '../agents/registry'
import {programOf} from '../project/installed-agents'
import {versionOf} from '../system/programs'
import type {AgentListing} from '../ui/agent-list'

export function surveyAgents(): Promise<AgentListing[]> {
  return Promise.all(
    builtInAgents.map(async (agent) => {
      const path = programOf(agent) ?? null
      const version = (path && (await versionOf(path))) ?? null
      return {id: agent.id, name: agent.name, installed: path !== null, version, path, install: agent.install}
    }),
  )
}
