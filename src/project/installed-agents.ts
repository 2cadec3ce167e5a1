import type {Agent} from '../agents/agent'
import {binaryVariables} from '../agents/registry'
import {Problem} from '../model/problem'
import {type ExitCode, exitCodes} from '../model/run-end'
import {cli} from '../model/text'
import {findProgram} from '../system/platform/find-program'
import {helpOf} from '../system/program-help'

export function programOf(agent: Agent): string | undefined {
  return findProgram(programNameOf(agent)) ?? underSharedName(agent)
}

/** What the user types to start it. */
export function typedNameOf(agent: Agent): string {
  const {binary, sharedName} = agent
  return sharedName && !findProgram(binary) && underSharedName(agent) ? sharedName.binary : binary
}

function underSharedName(agent: Agent): string | undefined {
  const {sharedName} = agent
  if (!sharedName || process.env[overrideOf(agent)]) return undefined
  const program = findProgram(sharedName.binary)
  return program && sharedName.helpSays.test(helpOf(program)) ? program : undefined
}

export function programNameOf(agent: Agent): string {
  return process.env[overrideOf(agent)] || agent.binary
}

export function notInstalled(agent: Agent, exitCode: ExitCode = exitCodes.noAgent): Problem {
  const variable = overrideOf(agent)
  const where = process.env[variable]
    ? `${variable} is "${process.env[variable]}", which is not a program`
    : `the program "${agent.binary}" was not found`
  const mend = agent.install ? `Install it with \`${agent.install}\`` : `Correct customAgents.${agent.id}.command`
  return new Problem(`${agent.name} is not installed: ${where}.`, `${mend}, or set ${variable} to its path.`, exitCode)
}

export function firstInstalledAgent(agents: readonly Agent[]): Agent {
  const first = agents.find(programOf)
  if (first) return first
  throw new Problem('No coding agent is installed.', `\`${cli} agents\` shows how to install one.`, exitCodes.noAgent)
}

/** The variable that is set, or else the one to suggest. */
function overrideOf(agent: Agent): string {
  const variables = binaryVariables(agent.id)
  return variables.find((name) => process.env[name]) ?? variables[0] ?? ''
}
