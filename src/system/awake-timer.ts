export interface AwakeTimer {
  restart(): void
  cancel(): void
}

/** A timeout that counts in short ticks, so a sleeping machine adds one tick to it and not the whole night. */
export function awakeTimer(ms: number, onExpired: () => void): AwakeTimer {
  const tick = Math.min(1000, ms / 10)
  let elapsed = 0
  let last = performance.now()
  const interval = setInterval(() => {
    const now = performance.now()
    elapsed += Math.min(now - last, tick * 2)
    last = now
    if (elapsed < ms) return
    clearInterval(interval)
    onExpired()
  }, tick)
  return {
    restart() {
      elapsed = 0
      last = performance.now()
    },
    cancel: () => clearInterval(interval),
  }
}
