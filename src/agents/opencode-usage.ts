import * as z from 'zod'
import {addUsage, noUsage, type Usage} from '../model/usage'
import type {AgentEvent, CountedUsage, StoredSessions} from './agent'
import {maybe, parseObject, tokens} from './json-lines'
import {countTotal} from './session-totals'

export const spending = z.object({
  cost: maybe(z.number()),
  tokens: maybe(
    z.object({input: tokens, output: tokens, reasoning: tokens, cache: maybe(z.object({read: tokens, write: tokens}))}),
  ),
})

const exported = z.object({info: spending.extend({id: z.string()})})

function usageOf({cost, tokens: t}: z.infer<typeof spending>): Usage | undefined {
  return (
    t && {
      inputTokens: t.input + (t.cache?.write ?? 0),
      cachedTokens: t.cache?.read ?? 0,
      outputTokens: t.output + t.reasoning,
      costUsd: cost ?? null,
    }
  )
}

/** As a key of JSON. In a tool's output the quotes would be escaped. */
const sessionId = /"sessionI[dD]":\s*"(ses_\w+)"/g

/** Subagents work in sessions of their own, of which the stream gives only the ids. */
export class OpenCodeSessions implements StoredSessions {
  readonly uncounted = new Set<string>()
  private main: string | undefined

  constructor(private readonly counted: CountedUsage = new Map()) {}

  /** Notes the sessions that a line or an export names. The first of all is the main agent's. */
  noteIdsIn(json: string): void {
    for (const [, id = ''] of json.matchAll(sessionId)) {
      this.main ??= id
      if (id !== this.main) this.uncounted.add(id)
    }
  }

  /** For a stream that broke off within a step, which may also hide a subagent that was at work. */
  noteBrokenStream(): void {
    if (this.main) this.uncounted.add(this.main)
  }

  countStep(step: z.infer<typeof spending>): AgentEvent[] {
    const usage = usageOf(step)
    if (usage && this.main) this.counted.set(this.main, addUsage(this.counted.get(this.main) ?? noUsage, usage))
    return usage ? [{kind: 'usage', usage}] : []
  }

  read(text: string): AgentEvent[] | undefined {
    this.noteIdsIn(text)
    // Version 1 exits before a long export has gone through the pipe. The totals come first.
    const {data} = exported.safeParse(parseObject(text.replace(/,\s*"messages":[\s\S]*/, '}')))
    const total = data && usageOf(data.info)
    return total && [{kind: 'usage', usage: countTotal(this.counted, data.info.id, total)}]
  }
}
