import {mkdtempSync, realpathSync, rmSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {join} from 'node:path'
import {configSchema} from '../../model/config'
import type {Diagnosis, Finding} from '../../model/diagnosis'
import {redactDeep, redactor} from '../../model/text'
import {loadConfig} from '../../project/config'
import {type Project, requireProject, trustedFiles} from '../../project/locate'
import {liveHolder} from '../../project/lock'
import {PlanStore} from '../../project/plan-store'
import {readRecoveryRecord} from '../../project/recovery-record'
import {RunLogs} from '../../project/run-logs'
import {chooseSandbox, closeSandbox} from '../../sandbox/open'
import {childEnvironment} from '../../system/child-environment'
import type {ProcessLimits} from '../../system/supervise'
import {checkAgents} from './agents'
import {checkAwake} from './awake'
import {type Check, type DoctorContext, fromError, type Result, skipped} from './check'
import {checkConfig, checkPlan, checkRun} from './files'
import {checkGates} from './gates'
import {checkCommits, checkGit, checkWhoCommits, checkWorkingTree} from './git'
import {checkSandbox} from './sandbox'
import {settingsOf} from './settings'
import {checkTelegram} from './telegram'

interface Options {
  deep: boolean
  processLimits: ProcessLimits
  onFinding(finding: Finding): void
}

const checks: Record<string, Check> = {
  run: checkRun,
  git: checkGit,
  identity: checkWhoCommits,
  sandbox: checkSandbox,
  commit: checkCommits,
  config: checkConfig,
  plan: checkPlan,
  agent: checkAgents,
  gates: checkGates,
  // After the gates, since a build would find what they leave behind.
  tree: checkWorkingTree,
  telegram: checkTelegram,
  awake: checkAwake,
}

/** These run agents or the project's code, which is never done without a sandbox that was asked for. */
const confined: readonly Check[] = [checkCommits, checkAgents, checkGates]

/** Takes no lock, and writes only to a temporary folder. Undefined if it was stopped. */
export async function diagnose(options: Options): Promise<Diagnosis | undefined> {
  let project: Project
  try {
    project = requireProject()
  } catch (error) {
    const finding = {check: 'project', ...fromError(error)}
    options.onFinding(finding)
    return {ok: false, findings: [finding], settings: []}
  }
  return withDoctorContext(project, options, (context, unreadable) => examine(context, unreadable, options))
}

/** Lends out what checks need, with the findings of those whose files cannot be read. */
export async function withDoctorContext<Value>(
  project: Project,
  options: Omit<Options, 'onFinding'>,
  use: (context: DoctorContext, unreadable: Map<Check, Result[]>) => Promise<Value>,
): Promise<Value> {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'ralph-doctor-')))
  const {context, unreadable} = admit(project, scratch, options)
  try {
    return await use({...context, handsOff: whyHandsOff(project)}, unreadable)
  } finally {
    await closeSandbox(context)
    rmSync(scratch, {recursive: true, force: true})
  }
}

async function examine(
  context: DoctorContext,
  unreadable: Map<Check, Result[]>,
  options: Options,
): Promise<Diagnosis | undefined> {
  const {project} = context
  const findings: Finding[] = []
  for (const [check, run] of Object.entries(checks)) {
    // Asked anew each time: nothing keeps a run from starting meanwhile.
    const results = unreadable.get(run) ?? (await resultsOf(run, {...context, handsOff: whyHandsOff(project)}))
    if (options.processLimits.stop?.aborted) return undefined
    if (run === checkSandbox && results.some(({level}) => level === 'error'))
      for (const other of confined) unreadable.set(other, [skipped('the sandbox does not start')])
    for (const result of results) {
      const finding = redactDeep({check, ...result}, context.redact)
      findings.push(finding)
      options.onFinding(finding)
    }
  }
  const settings = context.loaded ? redactDeep(settingsOf(context.loaded), context.redact) : []
  return {ok: findings.every(({level}) => level !== 'error'), findings, settings}
}

/** A file that cannot be read is the finding of its check, and the others go on without it. */
function admit(
  project: Project,
  scratch: string,
  {deep, processLimits}: Omit<Options, 'onFinding'>,
): {context: DoctorContext; unreadable: Map<Check, Result[]>} {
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
  const loaded = read(checkConfig, () => loadConfig(trusted))
  const redact = redactor(loaded?.secrets ?? [])
  const context = {
    project,
    loaded,
    config: loaded?.config ?? configSchema.parse({}),
    plan: read(checkPlan, () => new PlanStore(trusted).plan),
    deep,
    processLimits,
    redact,
    env: childEnvironment(loaded?.secrets),
    logs: new RunLogs({...project, home: scratch}, 'doctor', redact),
    id: 'doctor',
    mode: 'build' as const,
    references: [],
    emit: () => {},
  }
  return {context: {...context, sandbox: read(checkSandbox, () => chooseSandbox(context, 'build'))}, unreadable}
}

function whyHandsOff(project: Project): string | undefined {
  if (liveHolder(project)) return 'a run is using the working tree'
  return readRecoveryRecord(project) && 'the working tree is as a crashed run left it'
}

async function resultsOf(check: Check, context: DoctorContext): Promise<Result[]> {
  try {
    return await check(context)
  } catch (error) {
    return [fromError(error)]
  }
}
