import {proveSandbox} from '../../sandbox/open'
import {configIsBroken, type DoctorContext, ok, type Result, skipped} from './check'

export async function checkSandbox(context: DoctorContext): Promise<Result[]> {
  const {loaded, sandbox, treeIsBusy} = context
  if (!loaded) return [configIsBroken]
  if (!sandbox) return [ok('None, so an agent can do all that you can. sandbox.kind in config.json limits that.')]
  if (treeIsBusy) return [skipped(treeIsBusy)]
  await proveSandbox(context)
  return [ok(`A command runs in ${sandbox.name()}.`)]
}
