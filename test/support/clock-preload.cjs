// Preloaded into the program by `heldClock` (held-clock.ts), which says how these clocks go.
const {existsSync, readFileSync, writeFileSync} = require('node:fs')
const {join} = require('node:path')

// Agents and gates keep real time.
delete process.env.NODE_OPTIONS

const file = (name) => join(process.env.STAND_IN, name)
const nightMs = () => (existsSync(file('night')) ? 8 * 3_600_000 : 0)

function isHanging() {
  try {
    const pid = Number.parseInt(readFileSync(file('hanging'), 'utf8'), 10)
    return process.kill(pid, 0)
  } catch {
    return false
  }
}

const realDate = Date.now
const aheadMs = () => (existsSync(file('ahead')) ? Number(readFileSync(file('ahead'), 'utf8')) : 0)
Date.now = () => realDate() + nightMs() + aheadMs()

const realNow = performance.now.bind(performance)
let last = realNow()
let hungMs = 0
performance.now = () => {
  const now = realNow()
  if (isHanging()) hungMs += now - last
  last = now
  const skippedMs = nightMs()
  if (skippedMs) writeFileSync(file('night-seen'), '')
  return hungMs + skippedMs
}
