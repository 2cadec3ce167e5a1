export interface Reset {
  /** Epoch milliseconds. */
  at: number
  /** False for a time that the agent rounded to the minute or the hour. */
  exact: boolean
}

const firstBackoffMs = 5000
const longestBackoffMs = 15 * 60_000

/**
 * When to try a limited agent again. `strikes` counts its limits in a row, this one included, so that a stated time
 * which keeps proving wrong is backed off from too. `jitter` is in [0, 1).
 */
export function retryTime(reset: Reset | undefined, strikes: number, now: number, jitter: number): number {
  const backoff = now + Math.min(firstBackoffMs * 2 ** (strikes - 1), longestBackoffMs) * (0.75 + jitter / 2)
  if (!reset || reset.at < now - 60_000) return backoff
  const stated = reset.at + (reset.exact ? 3000 : 60_000)
  return strikes > 2 ? Math.max(stated, backoff) : stated
}
