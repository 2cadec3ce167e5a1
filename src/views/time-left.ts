import type {RunView} from './run-view'

/** From the pace of this run's attempts, failed ones included. Unknown until it has finished a task. */
export function timeLeftMs(view: RunView, now: number): number | undefined {
  const {finished, setAside, open} = view
  const left = view.total - view.done - setAside.size
  if (finished.size === 0 || left <= 0) return undefined
  let settledMs = 0
  let begunMs = 0
  for (const {started, ended} of view.attempts.values()) {
    // A review's time is within that of the attempt which it judges.
    if (started.role) continue
    const ms = ended?.durationMs ?? now - Date.parse(started.at)
    if (finished.has(started.taskId) || setAside.has(started.taskId)) settledMs += ms
    else begunMs += ms
  }
  const paceMs = settledMs / (finished.size + setAside.size)
  const atOnce = Math.max(1, open.filter(({started}) => !started.role).length)
  const waitMs = view.waiting ? Math.max(0, Date.parse(view.waiting.until) - now) : 0
  // A task that overruns does not make the others any quicker.
  return waitMs + Math.max(0, left * paceMs - Math.min(begunMs, atOnce * paceMs)) / atOnce
}
