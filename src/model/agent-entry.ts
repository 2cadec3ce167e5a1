import {Problem} from './problem'

const aliases = new Map([
  ['claude-code', 'claude'],
  ['cursor-agent', 'cursor'],
  ['qwen-code', 'qwen'],
])

export function canonicalId(name: string): string {
  return aliases.get(name) ?? name
}

export function aliasesOf(id: string): string[] {
  return [...aliases].flatMap(([alias, target]) => (target === id ? alias : []))
}

export interface AgentEntry {
  agent?: string
  model?: string
}

/** `agent` or `agent:model`, split at the first colon, since model names have colons too. */
export function parseEntry(text: string, where: string): {agent: string; model?: string} {
  const [, agent, model] = text.trim().match(/^([^:\s,]+)\s*(?::\s*([^,]+))?$/) ?? []
  if (agent) return {agent, model}
  throw new Problem(
    `"${text}" in ${where} is not a valid entry.`,
    'Write agent or agent:model, such as codex or claude:opus.',
  )
}

export function formatEntry({agent, model}: AgentEntry): string {
  return model ? `${agent}:${model}` : (agent ?? '')
}
