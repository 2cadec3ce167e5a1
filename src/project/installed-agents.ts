import type {Agent} from '../agents/agent'
import {binaryVariable, builtInAgents} from '../agents/registry'
import {Problem} from '../model/problem'
import {exitCodes} from '../model/run-end'
import {cli} from '../model/text'
import {findProgram} from '../system/programs'

export function programOf(agent: Agent): string | undefined {
  return findProgram(process.env[binaryVariable(agent.id)] || agent.binary)
}

export function installedAgents(): Agent[] {
  return builtInAgents.filter(programOf)
}

export function requireProgram(agent: Agent): string {
  const program = programOf(agent)
  if (program) return program
  const variable = binaryVariable(agent.id)
  const where = process.env[variable]
    ? `${variable} is "${process.env[variable]}", which is not a program`
    : `"${agent.binary}" is not on PATH`
  const nextStep = `Install it with \`${agent.install}\`, or set ${variable} to its path.`
  throw new Problem(`${agent.name} is not installed: ${where}.`, nextStep, exitCodes.noAgent)
}

export function firstInstalledAgent(): Agent {
  const [first] = installedAgents()
  if (first) return first
  throw new Problem('No coding agent is installed.', `\`${cli} agents\` shows how to install one.`, exitCodes.noAgent)
}
