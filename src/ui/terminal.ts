import type {Listener, RunEvent} from '../model/events'
import {onStopSignal} from '../system/stop-signals'
import {RunView} from '../views/run-view'
import {Controls, type RunHandle} from './controls'
import {lastingLines, outputLines, passingLines} from './event-lines'
import type {LiveView} from './live-view'
import {isTerminal, type Line, print, printJson} from './print'

export interface Display {
  json: boolean
  verbose: boolean
  beforeSummary?(): Line[]
}

const watchedAttempts = 5

/** For the run's own terminal, and for any other that watches it. */
export async function terminalListener({json, verbose, beforeSummary}: Display, run: RunHandle): Promise<Listener> {
  if (json) return {onEvent: (event) => void ((verbose || event.type !== 'agent-output') && printJson(event, 0))}
  const view = new RunView()
  const controls = new Controls(view, run, verbose)
  // A terminal that reports no size, as in some containers, gets plain lines.
  const canDraw = isTerminal(process.stdout) && process.stdout.rows > 0
  // Its libraries take a tenth of a second to load.
  const drawing = canDraw ? await import('./live-view') : undefined
  const pastAttempts = run.leave ? watchedAttempts : 0
  let live: LiveView | undefined
  let overview = beforeSummary
  return {
    onEvent(event) {
      view.apply(event)
      // The keyboard is ours only while there is a run to steer.
      if (event.type === 'run-started' && drawing) live = new drawing.LiveView(view, controls, pastAttempts)
      if (event.type === 'run-ended') live?.close()
      // The planner's questions come below the plan, where they are seen.
      const isEnding = event.type === 'planner-asked' || (event.type === 'run-ended' && !isDiagnostic(event))
      const overviewLines = (isEnding && overview?.()) || []
      if (isEnding) overview = undefined
      const lines = [
        ...(controls.showsOutput || !live ? passingLines(event) : []),
        ...(controls.showsOutput && event.type === 'agent-output' ? outputLines(event) : []),
        ...overviewLines,
        ...lastingLines(event),
      ]
      if (lines.length === 0) return
      const write = (): void => print(lines, isDiagnostic(event) ? process.stderr : process.stdout)
      if (live) live.above(write)
      else write()
    },
    close: async () => live?.close(),
  }
}

function isDiagnostic(event: RunEvent): boolean {
  if (event.type === 'run-ended') return ['agent-unavailable', 'error', 'refused'].includes(event.reason)
  return event.type === 'notice' && event.level === 'warning'
}

/** For a stream that is shown until Ctrl+C, or until the reader of stdout has gone. */
export function untilUserLeaves<Value>(show: (leaving: AbortController) => Promise<Value>): Promise<Value> {
  const leaving = new AbortController()
  const leave = (): void => leaving.abort()
  const stopListening = onStopSignal(leave)
  process.stdout.on('error', leave)
  return show(leaving).finally(() => {
    stopListening()
    process.stdout.off('error', leave)
  })
}
