import * as z from 'zod'
import type {AgentError, AgentEvent, Decoder} from './agent'
import {jsonLines, maybe, on, tokens} from './json-lines'

const block = z.discriminatedUnion('type', [
  z.object({type: z.literal('text'), text: z.string()}),
  z.object({type: z.literal('tool_use'), name: z.string(), input: z.unknown()}),
])

const assistant = z.object({
  type: z.literal('assistant'),
  message: z.object({content: z.array(maybe(block))}),
  error: maybe(z.string()),
})

const result = z.object({
  type: z.literal('result'),
  is_error: maybe(z.boolean()),
  result: maybe(z.string()),
  errors: maybe(z.array(z.string())),
  terminal_reason: maybe(z.string()),
  total_cost_usd: maybe(z.number()),
  usage: maybe(
    z.object({
      input_tokens: tokens,
      cache_creation_input_tokens: tokens,
      cache_read_input_tokens: tokens,
      output_tokens: tokens,
    }),
  ),
})

const errorKinds: Record<string, AgentError['kind']> = {
  rate_limit: 'limit',
  server_error: 'limit',
  authentication_failed: 'login',
  billing_error: 'credit',
  model_not_found: 'model',
  prompt_too_long: 'context',
}

export function claudeStream(): Decoder {
  let errorCode = ''
  // With several results the cost is cumulative, and the tokens are not.
  let costSoFar = 0
  return jsonLines(
    on(assistant, ({message, error}) => {
      errorCode = error ?? ''
      return message.content.flatMap((part): AgentEvent[] => {
        if (!part) return []
        return [
          part.type === 'text' ? {kind: 'text', text: part.text} : {kind: 'tool', name: part.name, input: part.input},
        ]
      })
    }),
    on(result, (line) => {
      const events: AgentEvent[] = []
      if (line.usage || line.total_cost_usd !== undefined) {
        const usage = {
          inputTokens: (line.usage?.input_tokens ?? 0) + (line.usage?.cache_creation_input_tokens ?? 0),
          cachedTokens: line.usage?.cache_read_input_tokens ?? 0,
          outputTokens: line.usage?.output_tokens ?? 0,
          costUsd: line.total_cost_usd === undefined ? null : line.total_cost_usd - costSoFar,
        }
        costSoFar = line.total_cost_usd ?? costSoFar
        events.push({kind: 'usage', usage})
      }
      const message = line.errors?.join('\n') || line.result || ''
      const kind = errorKinds[line.terminal_reason ?? ''] ?? errorKinds[errorCode] ?? 'other'
      events.push(line.is_error ? {kind: 'error', error: {message, kind}} : {kind: 'final', text: line.result ?? ''})
      return [...events, {kind: 'end'}]
    }),
  )
}
