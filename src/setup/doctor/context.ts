import {mkdtempSync, realpathSync, rmSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {join} from 'node:path'
import {type ConfigInput, configSchema} from '../../model/config'
import {redactor} from '../../model/text'
import {loadConfig} from '../../project/config'
import {type Project, trustedFiles} from '../../project/locate'
import {liveHolder} from '../../project/lock'
import {PlanStore} from '../../project/plan-store'
import {readRecoveryRecord} from '../../project/recovery-record'
import {RunLogs} from '../../project/run-logs'
import {chooseSandbox, closeSandbox, proveSandbox} from '../../sandbox/open'
import {childEnvironment} from '../../system/child-environment'
import {type Check, configIsBroken, type DoctorContext, fromError, ok, type Result, skipped} from './check'
import {checkConfig, checkPlan} from './files'

/** Provides what checks need, with the findings of those whose files cannot be read. */
export async function withDoctorContext<Value>(
  project: Project,
  {settings, ...options}: Pick<DoctorContext, 'deep' | 'processLimits'> & {settings?: ConfigInput},
  use: (context: DoctorContext, unreadable: Map<Check, Result[]>) => Promise<Value>,
): Promise<Value> {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'ralph-doctor-')))
  // A file that cannot be read is the finding of its check, and the others go on without it.
  const unreadable = new Map<Check, Result[]>()
  const read = <Value>(check: Check, load: () => Value): Value | undefined => {
    try {
      return load()
    } catch (error) {
      unreadable.set(check, [fromError(error)])
      return undefined
    }
  }
  const trusted = trustedFiles(project)
  const loaded = read(checkConfig, () => loadConfig(trusted, settings))
  const redact = redactor(loaded?.secrets ?? [])
  const context: DoctorContext = {
    ...options,
    project,
    loaded,
    config: loaded?.config ?? configSchema.parse({}),
    plan: read(checkPlan, () => new PlanStore(trusted).plan),
    redact,
    env: childEnvironment(loaded?.secrets),
    logs: new RunLogs({...project, home: scratch}, 'doctor', redact),
    id: 'doctor',
    mode: 'build',
    references: [],
    emit: () => {},
  }
  context.sandbox = read(checkSandbox, () => chooseSandbox(context, 'build'))
  try {
    return await use({...context, treeIsBusy: whyTreeIsBusy(project)}, unreadable)
  } finally {
    await closeSandbox(context)
    rmSync(scratch, {recursive: true, force: true})
  }
}

export function whyTreeIsBusy(project: Project): string | undefined {
  if (liveHolder(project)) return 'a run is using the working tree'
  return readRecoveryRecord(project) && 'the working tree is as a crashed run left it'
}

export async function checkSandbox(context: DoctorContext): Promise<Result[]> {
  const {loaded, sandbox, treeIsBusy} = context
  if (!loaded) return [configIsBroken]
  if (!sandbox) return [ok('None, so an agent can do all that you can. sandbox.kind in config.json limits that.')]
  if (treeIsBusy) return [skipped(treeIsBusy)]
  await proveSandbox(context)
  return [ok(`A command runs in ${sandbox.name()}.`)]
}
