import {proveSandbox} from '../../attempt/sandbox/open'
import {configIsBroken, fine, type Patient, type Result, skipped} from './check'

export async function checkSandbox(patient: Patient): Promise<Result[]> {
  const {loaded, sandbox, handsOff} = patient
  if (!loaded) return [configIsBroken]
  if (!sandbox) return [fine('None, so an agent can do all that you can. sandbox.kind in config.json limits that.')]
  if (handsOff) return [skipped(handsOff)]
  await proveSandbox(patient)
  return [fine(`A command runs in ${sandbox.name()}.`)]
}
