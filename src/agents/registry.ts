import {aliasesOf, canonicalId} from '../model/agent-entry'
import type {Config} from '../model/config'
import {didYouMean} from '../model/nearest'
import {Problem} from '../model/problem'
import {cli} from '../model/text'
import type {Agent} from './agent'
import {amp} from './amp'
import {claude} from './claude'
import {codex} from './codex'
import {copilot} from './copilot'
import {cursor} from './cursor'
import {acpAgent, customAgent} from './custom'
import {droid} from './droid'
import {gemini} from './gemini'
import {opencode} from './opencode'
import {pi} from './pi'
import {qwen} from './qwen'

/** With no agent configured, the first of these that is installed does the work. */
export const builtInAgents: readonly Agent[] = [claude, amp, droid, opencode, cursor, codex, gemini, pi, copilot, qwen]

/** The built-in agents and the user's own. One of theirs replaces a built-in one of the same id. */
export function knownAgents({customAgents}: Config, projectDir: string): Agent[] {
  const own = Object.entries(customAgents).map(([id, definition]) => {
    if (definition.format === 'acp') return acpAgent(id, definition, projectDir)
    const where = `customAgents.${id}.format, which may also be "text" or "acp"`
    const format = definition.format === 'text' ? undefined : agentNamed(definition.format, builtInAgents, where)
    return customAgent(id, definition, format, projectDir)
  })
  return [...builtInAgents.filter(({id}) => !Object.hasOwn(customAgents, id)), ...own]
}

export function agentNamed(name: string, agents: readonly Agent[], where?: string): Agent {
  const agent = agents.find(({id}) => id === name) ?? agents.find(({id}) => id === canonicalId(name))
  if (agent) return agent
  const known = agents.map(({id}) => id)
  const message = `There is no agent "${name}"${where ? ` (in ${where})` : ''}. ${didYouMean(name, known)}`
  throw new Problem(message, `\`${cli} agents\` lists them: ${known.join(', ')}.`)
}

/** The variables that override an agent's program, the one for its own id first. */
export function binaryVariables(id: string): string[] {
  return [id, ...aliasesOf(id)].map(binaryVariable)
}

export function binaryVariable(name: string): string {
  return `RALPH_${name.toUpperCase().replace(/\W/g, '_')}_BINARY`
}
