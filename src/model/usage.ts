import * as z from 'zod'

/** `inputTokens` leaves out the cached ones. `costUsd` is null where the agent reports none. */
export const usageSchema = z.object({
  inputTokens: z.number(),
  cachedTokens: z.number(),
  outputTokens: z.number(),
  costUsd: z.number().nullable(),
  /** Some of the cost is what an API would have charged for work that a subscription covered. */
  costIsEstimate: z.boolean().optional(),
})
export type Usage = z.infer<typeof usageSchema>

export const noUsage: Usage = {inputTokens: 0, cachedTokens: 0, outputTokens: 0, costUsd: null}

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    inputTokens: a.inputTokens + b.inputTokens,
    cachedTokens: a.cachedTokens + b.cachedTokens,
    outputTokens: a.outputTokens + b.outputTokens,
    costUsd: a.costUsd === null && b.costUsd === null ? null : (a.costUsd ?? 0) + (b.costUsd ?? 0),
    ...((a.costIsEstimate || b.costIsEstimate) && {costIsEstimate: true}),
  }
}

/** What a running total has grown by. */
export function usageSince(before: Usage, total: Usage): Usage {
  return {
    inputTokens: total.inputTokens - before.inputTokens,
    cachedTokens: total.cachedTokens - before.cachedTokens,
    outputTokens: total.outputTokens - before.outputTokens,
    costUsd: total.costUsd === null ? null : total.costUsd - (before.costUsd ?? 0),
  }
}

export function totalTokens(usage: Usage): number {
  return usage.inputTokens + usage.cachedTokens + usage.outputTokens
}

export function formatCost(costUsd: number, isEstimate = false): string {
  const amount = costUsd > 0 && costUsd < 0.005 ? '<$0.01' : `$${costUsd.toFixed(2)}`
  return isEstimate ? `${amount} (estimate)` : amount
}

export function formatTokens(tokens: number): string {
  if (tokens < 1000) return `${tokens} tokens`
  return tokens < 1e6 ? `${(tokens / 1e3).toFixed(1)}k tokens` : `${(tokens / 1e6).toFixed(1)}M tokens`
}
