import {proveSandbox} from '../../sandbox/open'
import {configIsBroken, type DoctorContext, fine, type Result, skipped} from './check'

export async function checkSandbox(context: DoctorContext): Promise<Result[]> {
  const {loaded, sandbox, handsOff} = context
  if (!loaded) return [configIsBroken]
  if (!sandbox) return [fine('None, so an agent can do all that you can. sandbox.kind in config.json limits that.')]
  if (handsOff) return [skipped(handsOff)]
  await proveSandbox(context)
  return [fine(`A command runs in ${sandbox.name()}.`)]
}
