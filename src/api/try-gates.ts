import {requireProject} from '../project/locate'
import {fromError, type Result, skipped} from '../setup/doctor/check'
import {checkSandbox, withDoctorContext} from '../setup/doctor/context'
import {tryGates} from '../setup/doctor/gates'
import {onStopSignal} from '../system/stop-signals'

/** Runs gates as `doctor` does. A stop signal ends the trial and not the program. */
export async function tryProposedGates(
  gates: readonly string[],
  onStart: (command: string) => void,
): Promise<{results: Result[]; stopped: boolean}> {
  const [stop, hurry] = [new AbortController(), new AbortController()]
  const stopListening = onStopSignal(() => (stop.signal.aborted ? hurry : stop).abort())
  const options = {deep: false, processLimits: {stop: stop.signal, hurry: hurry.signal}}
  const results = await withDoctorContext(requireProject(), options, async (context, unreadable) => {
    // The project's code never runs without a sandbox that was asked for.
    const noSandbox = unreadable.get(checkSandbox)
    if (noSandbox) return noSandbox
    await checkSandbox(context)
    return context.treeIsBusy ? [skipped(context.treeIsBusy)] : tryGates(context, gates, onStart)
  })
    .catch((error: unknown) => [fromError(error)])
    .finally(stopListening)
  return {results, stopped: stop.signal.aborted}
}
