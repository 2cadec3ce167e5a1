import {type Promises, readSignal} from '../model/markers'
import {addUsage, noUsage, type Usage} from '../model/usage'
import type {AgentError, AgentEvent} from './agent'
import {kindOf} from './failure'

/** What an attempt's decoded events add up to. At most one of `final` and `error` is set. */
export interface Reading {
  final?: string
  /** The last message with a marker, unless a tool call has followed it. It stands in for a final message without one. */
  verdict?: string
  error?: AgentError
  tools: Record<string, number>
  /** The tools that the agent was not allowed to use. */
  denied: string[]
  usage: Usage | null
  isSubscriber?: true
  /** Whether the model said or did anything. */
  active: boolean
  ended: boolean
}

export const emptyReading: Reading = {tools: {}, denied: [], usage: null, active: false, ended: false}

const working = {active: true, final: undefined, error: undefined}

export function read(reading: Reading, event: AgentEvent, promises?: Promises): Reading {
  const verdictAfter = (text: string): string | undefined =>
    text.includes('<') && readSignal(text, promises) ? text : reading.verdict
  if (event.kind === 'usage') return {...reading, usage: addUsage(reading.usage ?? noUsage, event.usage)}
  if (event.kind === 'allowance') return {...reading, isSubscriber: true}
  if (reading.ended) return reading
  switch (event.kind) {
    case 'text':
      return {...reading, ...working, verdict: event.noVerdict ? undefined : verdictAfter(event.text)}
    case 'tool': {
      const calls = Object.hasOwn(reading.tools, event.name) ? (reading.tools[event.name] ?? 0) : 0
      return {...reading, ...working, verdict: undefined, tools: {...reading.tools, [event.name]: calls + 1}}
    }
    case 'denied':
      return {...reading, denied: [...new Set([...reading.denied, event.tool])]}
    case 'final': {
      const verdict = verdictAfter(event.text)
      return {...reading, verdict, final: verdict ?? event.text, error: undefined}
    }
    case 'error': {
      // One refusal may be a token that is being renewed. After two, the agent's own retries are a waste of time.
      const ended = [reading.error, event.error].every((error) => error && kindOf(error) === 'login')
      return {...reading, final: undefined, error: event.error, ended}
    }
    case 'pause':
      return {...reading, ended: reading.verdict !== undefined}
    case 'end':
      return {...reading, ended: true}
  }
}

const tellingKeys = ['command', 'cmd', 'file_path', 'filePath', 'path', 'pattern', 'query', 'url', 'description']

/** The part of a tool call's input that tells a person what it does. */
export function describeInput(input: unknown): string {
  if (typeof input !== 'object' || input === null) return String(input ?? '')
  const fields = new Map(Object.entries(input))
  return tellingKeys.map((key) => fields.get(key)).find((value) => typeof value === 'string') ?? JSON.stringify(input)
}
