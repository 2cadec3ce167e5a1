import * as z from 'zod'
import {addUsage, noUsage, totalTokens, type Usage, usageSince} from '../model/usage'
import type {CountedUsage} from './agent'
import {maybe, tokens} from './json-lines'

/** The spellings of all the agents that share Claude Code's stream. Each uses one set of them. */
export const tokenCounts = z.object({
  input_tokens: tokens,
  cache_creation_input_tokens: tokens,
  cache_read_input_tokens: tokens,
  output_tokens: tokens,
  total_tokens: tokens,
  inputTokens: tokens,
  cacheCreationInputTokens: tokens,
  cacheReadInputTokens: tokens,
  cacheReadTokens: tokens,
  outputTokens: tokens,
})

export const resultUsage = z.object({
  session_id: maybe(z.string()),
  total_cost_usd: maybe(z.number()),
  usage: maybe(tokenCounts),
  modelUsage: maybe(z.record(z.string(), tokenCounts)),
})

export function usageOf(counts: z.infer<typeof tokenCounts>, inputIncludesCache = false): Usage {
  const cachedTokens = counts.cache_read_input_tokens + counts.cacheReadInputTokens + counts.cacheReadTokens
  const input =
    counts.input_tokens + counts.cache_creation_input_tokens + counts.inputTokens + counts.cacheCreationInputTokens
  const output = counts.output_tokens + counts.outputTokens
  if (!inputIncludesCache) return {inputTokens: input, cachedTokens, outputTokens: output, costUsd: null}
  // Some providers have their thinking in the total alone.
  const outputTokens = Math.max(output, counts.total_tokens - input)
  return {inputTokens: input - cachedTokens, cachedTokens, outputTokens, costUsd: null}
}

/**
 * What each `result` adds to those before it. `usage` is the main agent's in that turn alone. `modelUsage` and the
 * cost are of the whole run so far, with its subagents. After a resume they may include the session's earlier runs.
 */
export function usageMeter(
  inputIncludesCache?: boolean,
  counted?: CountedUsage,
): (result: z.infer<typeof resultUsage>) => Usage | undefined {
  let before = noUsage
  return ({session_id: id = '', total_cost_usd: cost, usage, modelUsage = {}}) => {
    const models = Object.values(modelUsage).map((counts) => usageOf(counts, inputIncludesCache))
    if (!usage && cost === undefined && models.length === 0) return undefined
    const turn = usage ? usageOf(usage, inputIncludesCache) : noUsage
    const total = models.length > 0 ? models.reduce(addUsage) : addUsage(before, turn)
    const earlier = counted?.get(id)
    // A total with no room for the earlier runs beside this turn was begun anew.
    if (before === noUsage && earlier && totalTokens(total) >= totalTokens(earlier) + totalTokens(turn))
      before = earlier
    const added = usageSince(before, {...total, costUsd: cost ?? null})
    before = addUsage(before, added)
    counted?.set(id, before)
    return added
  }
}
