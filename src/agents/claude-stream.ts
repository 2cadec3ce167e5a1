import * as z from 'zod'
import type {AgentEvent, Decoder, FailureKind} from './agent'
import {end, failed, jsonLines, maybe, on, tokens, typed, used} from './json-lines'

/** How the agents that share Claude Code's stream differ from it. */
interface Dialect {
  inputIncludesCache?: boolean
  /** `result` joins all the text of the run, so the final message is the last one. */
  resultJoinsText?: boolean
  /** Tokens come with each message, and only sometimes with the result. */
  usagePerMessage?: boolean
}

const block = z.discriminatedUnion('type', [
  z.object({type: z.literal('text'), text: z.string()}),
  z.object({type: z.literal('tool_use'), name: z.string(), input: z.unknown()}),
])

const usage = z.object({
  input_tokens: tokens,
  cache_creation_input_tokens: tokens,
  cache_read_input_tokens: tokens,
  output_tokens: tokens,
  inputTokens: tokens,
  outputTokens: tokens,
  cacheReadTokens: tokens,
})

const errorText = maybe(z.union([z.string(), z.object({message: z.string()}).transform(({message}) => message)]))

const assistant = typed('assistant', {
  message: z.object({content: z.array(maybe(block)), usage: maybe(usage)}),
  parent_tool_use_id: maybe(z.string()),
  error: maybe(z.string()),
})

const result = typed('result', {
  is_error: maybe(z.boolean()),
  result: maybe(z.string()),
  error: errorText,
  errors: maybe(z.array(z.string())),
  api_error_status: maybe(z.number()),
  terminal_reason: maybe(z.string()),
  permission_denials: maybe(z.array(z.object({tool_name: z.string()}))),
  total_cost_usd: maybe(z.number()),
  usage: maybe(usage),
})

const retry = typed('system', {subtype: z.literal('api_retry'), error: z.string(), error_status: maybe(z.number())})
const systemError = typed('system', {subtype: z.string().startsWith('error'), error: errorText})
const rejection = typed('rate_limit_event', {
  rate_limit_info: z.object({status: z.literal('rejected'), resetsAt: z.number()}),
})

const errorKinds: Record<string, FailureKind> = {
  server_error: 'limit',
  overloaded: 'limit',
  authentication_failed: 'login',
  billing_error: 'credit',
  model_not_found: 'model',
  prompt_too_long: 'context',
}

export function claudeStream(dialect: Dialect = {}): Decoder {
  let errorCode = ''
  let lastText = ''
  let resetsAt: number | undefined
  // With several results the cost is cumulative, and the tokens are not.
  let costSoFar = 0

  const spent = (counts: z.infer<typeof usage>, costUsd?: number): AgentEvent => {
    const cached = counts.cache_read_input_tokens + counts.cacheReadTokens
    const input = counts.input_tokens + counts.cache_creation_input_tokens + counts.inputTokens
    return used(
      dialect.inputIncludesCache ? input - cached : input,
      cached,
      counts.output_tokens + counts.outputTokens,
      costUsd,
    )
  }

  const onAssistant = ({message, parent_tool_use_id: parent, error = ''}: z.infer<typeof assistant>): AgentEvent[] => {
    errorCode = error
    const events = message.content.flatMap((part): AgentEvent[] => {
      if (!part) return []
      return [
        part.type === 'text' ? {kind: 'text', text: part.text} : {kind: 'tool', name: part.name, input: part.input},
      ]
    })
    if (!parent) lastText = events.map((event) => (event.kind === 'text' ? event.text : '')).join('')
    return dialect.usagePerMessage && message.usage ? [...events, spent(message.usage)] : events
  }

  const ending = (line: z.infer<typeof result>): AgentEvent => {
    if (!line.is_error) return {kind: 'final', text: dialect.resultJoinsText ? lastText : (line.result ?? '')}
    // A run can fail with the model's own answer in `result`, and that is no error message.
    const isAnswer = line.terminal_reason === 'completed'
    const kind = isAnswer ? 'other' : (errorKinds[line.terminal_reason ?? ''] ?? errorKinds[errorCode])
    const status = line.api_error_status ?? (errorCode === 'rate_limit' ? 429 : undefined)
    return failed(line.errors?.join('\n') || line.error || line.result || '', {kind, status, resetsAt})
  }

  return jsonLines(
    on(assistant, onAssistant),
    on(typed('tool_call', {}), () => {
      lastText = ''
      return []
    }),
    on(retry, ({error, error_status: status}) => [
      failed(error, {kind: errorKinds[error] ?? 'limit', status, resetsAt}),
    ]),
    on(systemError, ({error = ''}) => [failed(error)]),
    on(rejection, ({rate_limit_info: limit}) => {
      resetsAt = limit.resetsAt * 1000
      return [failed('The usage limit is reached.', {kind: 'limit', resetsAt})]
    }),
    on(result, (line) => {
      const cost = line.total_cost_usd === undefined ? undefined : line.total_cost_usd - costSoFar
      costSoFar += cost ?? 0
      const reportsUsage = !dialect.usagePerMessage && (line.usage || cost !== undefined)
      return [
        ...(reportsUsage ? [spent(line.usage ?? usage.parse({}), cost)] : []),
        ...(line.permission_denials ?? []).map(({tool_name: tool}): AgentEvent => ({kind: 'denied', tool})),
        ending(line),
        end,
      ]
    }),
  )
}
