import type {Listener, RunEvent} from '../model/events'
import type {Ask} from '../model/requests'
import {RunView} from '../views/run-view'
import {lastingLines, outputLines, passingLines} from './event-lines'
import {LiveView} from './live-view'
import {isTerminal, type Line, print, printJson} from './print'

export interface Display {
  json: boolean
  verbose: boolean
  beforeSummary?(): Line[]
}

export function terminalListener({json, verbose, beforeSummary}: Display, _ask: Ask): Listener {
  if (json) return {onEvent: (event) => void ((verbose || event.type !== 'agent-output') && printJson(event, 0))}
  const view = new RunView()
  const live = isTerminal(process.stdout) ? new LiveView(view) : undefined
  return {
    onEvent(event) {
      view.apply(event)
      const lines = [
        ...(verbose || !live ? passingLines(event) : []),
        ...(verbose && event.type === 'agent-output' ? outputLines(event) : []),
        ...((event.type === 'run-ended' && !isDiagnostic(event) && beforeSummary?.()) || []),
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
