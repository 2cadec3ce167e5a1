import type {RequestError} from '@agentclientprotocol/sdk'
import * as z from 'zod'
import type {AgentError, AgentEvent} from '../agent'
import {failed, maybe, tokens, used} from '../json-lines'

// The SDK checks what an agent asks and announces, but not what it answers.
export const greetingSchema = z.object({
  protocolVersion: z.number(),
  authMethods: z.array(z.object({name: z.string(), description: maybe(z.string())})).catch([]),
})

export const sessionSchema = z.object({
  sessionId: z.string(),
  configOptions: z.array(z.object({id: z.string(), category: maybe(z.string())})).catch([]),
})

const usageSchema = z.object({
  inputTokens: tokens,
  cachedReadTokens: tokens,
  cachedWriteTokens: tokens,
  outputTokens: tokens,
  thoughtTokens: tokens,
  totalTokens: tokens,
})

export const turnSchema = z.object({stopReason: z.string(), usage: maybe(usageSchema)})

export type AuthMethods = z.infer<typeof greetingSchema>['authMethods']

export function spent(usage: z.infer<typeof usageSchema>): AgentEvent {
  const {inputTokens, cachedReadTokens, cachedWriteTokens, outputTokens, thoughtTokens, totalTokens} = usage
  // Agents differ on whether the input includes the cache, and only the total tells.
  const includesCache = totalTokens === inputTokens + outputTokens
  const fresh = includesCache ? Math.max(0, inputTokens - cachedReadTokens) : inputTokens + cachedWriteTokens
  return used(fresh, cachedReadTokens, outputTokens + thoughtTokens)
}

export function endOfTurn(stopReason: string, lastMessage: string): AgentEvent {
  switch (stopReason) {
    case 'end_turn':
      return {kind: 'final', text: lastMessage}
    case 'max_tokens':
      return failed('it reached its limit of tokens', {kind: 'context'})
    case 'max_turn_requests':
      return failed('it reached its own cap on requests to the model', {kind: 'halted'})
    case 'refusal':
      return failed('the model refused to go on', {kind: 'halted'})
    default:
      return failed(`its turn ended with the stop reason "${stopReason}"`)
  }
}

const authRequired = -32_000
const detailSchema = z.union([
  z.string(),
  z.object({details: z.string()}).transform(({details}) => details),
  z.object({message: z.string()}).transform(({message}) => message),
])

export function errorIn({code, message, data}: RequestError, authMethods: AuthMethods): AgentError {
  // JSON-RPC calls every exception an internal error, which would read as an outage of the provider.
  const parts = [message.replace(/^Internal error\b:?\s*/, ''), detailSchema.safeParse(data).data]
  const said = [...new Set(parts.filter(Boolean))].join(': ') || JSON.stringify(data ?? {code})
  if (code !== authRequired) return {message: said, status: code >= 400 && code < 600 ? code : undefined}
  const ways = authMethods.map(({name, description}) => description ?? name).join('; ')
  return {kind: 'login', message: ways ? `${said} (it offers: ${ways})` : said}
}
