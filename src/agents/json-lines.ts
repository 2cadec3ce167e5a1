import * as z from 'zod'
import type {AgentError, AgentEvent, Decoder} from './agent'

type Rule = (value: {type?: unknown}) => AgentEvent[] | undefined

/** What one shape of line means. */
export function on<Line>(schema: z.ZodType<Line>, decode: (line: Line) => AgentEvent[]): Rule {
  const type: unknown = schema instanceof z.ZodObject && schema.shape.type
  return (value) => {
    // Most lines are of another type, and a failed parse is far dearer than this look.
    if (type instanceof z.ZodLiteral && type.value !== value.type) return undefined
    const parsed = schema.safeParse(value)
    return parsed.success ? decode(parsed.data) : undefined
  }
}

/** The first rule that fits decodes the line. Unknown events, and lines that are not JSON, mean nothing. */
export function jsonLines(...rules: Rule[]): Decoder {
  return (line) => {
    const value = parseObject(line)
    if (value === undefined) return []
    for (const rule of rules) {
      const events = rule(value)
      if (events) return events
    }
    return []
  }
}

/** A field that releases may drop or change, without that costing us the rest of the line. */
export function maybe<Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> {
  return schema.optional().catch(undefined)
}

export const tokens = z.number().catch(0)

export function parseObject(line: string): object | undefined {
  if (!/^\s*\{/.test(line)) return undefined
  try {
    return JSON.parse(line)
  } catch {
    return undefined
  }
}

/** The line whose `type` is this. */
export function typed<Shape extends z.ZodRawShape>(type: string, shape: Shape): z.ZodObject<Shape> {
  return z.object({type: z.literal(type), ...shape}) as unknown as z.ZodObject<Shape>
}

export function used(inputTokens: number, cachedTokens: number, outputTokens: number, costUsd?: number): AgentEvent {
  return {kind: 'usage', usage: {inputTokens, cachedTokens, outputTokens, costUsd: costUsd ?? null}}
}

export function failed(message: string, details: Omit<AgentError, 'message'> = {}): AgentEvent {
  return {kind: 'error', error: {message, ...details}}
}

export const end: AgentEvent = {kind: 'end'}
