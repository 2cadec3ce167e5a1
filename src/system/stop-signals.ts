import {platform} from './platform/current'

/** Returns the function that stops listening. */
export function onStopSignal(listener: () => void): () => void {
  const {stopSignals} = platform.processes
  for (const signal of stopSignals) process.on(signal, listener)
  return () => {
    for (const signal of stopSignals) process.off(signal, listener)
  }
}
