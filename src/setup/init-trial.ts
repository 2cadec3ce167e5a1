import {requireProject} from '../project/locate'
import {RunControl} from '../run/control'
import type {Result} from './doctor/check'
import {fromError} from './doctor/check'
import {withPatient} from './doctor/diagnose'
import {checkGates} from './doctor/gates'
import {checkSandbox} from './doctor/sandbox'

/** Runs gates as `doctor` does. A stop signal ends the trial and not the program. */
export async function tryProposedGates(
  qualityGates: readonly string[],
  onStart: (command: string) => void,
): Promise<{results: Result[]; stopped: boolean}> {
  const control = new RunControl(() => {})
  const stopListening = control.listen()
  const options = {deep: false, oversight: control.signals}
  const results = await withPatient(requireProject(), options, async (patient, unreadable) => {
    // The project's code never runs without a sandbox that was asked for.
    const noSandbox = unreadable.get(checkSandbox)
    if (noSandbox) return noSandbox
    await checkSandbox(patient)
    return checkGates({
      ...patient,
      config: {...patient.config, qualityGates: [...qualityGates]},
      emit: (event) => {
        if (event.type === 'gate-started') onStart(event.command)
      },
    })
  })
    .catch((error: unknown) => [fromError(error)])
    .finally(stopListening)
  const stopped = control.signals.stop.aborted
  return {results: stopped ? [] : results, stopped}
}
