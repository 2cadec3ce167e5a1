import type {Agent} from '../agents/agent'
import {agentNamed} from '../agents/registry'
import type {Config} from '../model/config'
import type {Mode} from '../model/events'
import {firstInstalledAgent, requireProgram} from '../project/installed-agents'

/** An agent as one attempt runs it. */
export interface Runner {
  agent: Agent
  program: string
  model?: string
  extraArgs: readonly string[]
}

export function chooseRunner(config: Config, mode: Mode, extraArgs: readonly string[]): Runner {
  const settings = config.agents[mode]
  const agent = settings.agent ? agentNamed(settings.agent) : firstInstalledAgent()
  return {agent, program: requireProgram(agent), model: settings.model || undefined, extraArgs}
}
