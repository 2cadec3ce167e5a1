import {onStopSignal} from '../system/stop-signals'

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
