import {type Line, toned} from './print'

export interface AgentListing {
  id: string
  name: string
  installed: boolean
  version: string | null
  path: string | null
  install: string | null
  unverified: boolean
}

export function agentLines(agents: readonly AgentListing[]): Line[] {
  const widest = (key: 'id' | 'name'): number => Math.max(...agents.map((agent) => agent[key].length)) + 2
  return agents.map((agent) => [
    agent.installed ? toned('good', '✓ ') : toned('faint', '- '),
    toned('strong', agent.id.padEnd(widest('id'))),
    agent.name.padEnd(widest('name')),
    agent.installed
      ? [agent.version, agent.path].filter(Boolean).join('  ')
      : toned('faint', `not installed${agent.install ? `: ${agent.install}` : ''}`),
    toned('caution', agent.unverified ? '  (unverified: never run against the real program)' : ''),
  ])
}
