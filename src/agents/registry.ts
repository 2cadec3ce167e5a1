import {didYouMean} from '../model/nearest'
import {Problem} from '../model/problem'
import {cli} from '../model/text'
import type {Agent} from './agent'
import {claude} from './claude'

export const builtInAgents: readonly Agent[] = [claude]

export function agentNamed(id: string): Agent {
  const agent = builtInAgents.find((candidate) => candidate.id === id)
  if (agent) return agent
  const known = builtInAgents.map((candidate) => candidate.id)
  throw new Problem(
    `There is no agent "${id}". ${didYouMean(id, known)}`,
    `\`${cli} agents\` lists them: ${known.join(', ')}.`,
  )
}

export function binaryVariable(id: string): string {
  return `RALPH_${id.toUpperCase().replace(/\W/g, '_')}_BINARY`
}
