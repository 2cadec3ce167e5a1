import type {ConfigInput} from '../model/config'
import type {Diagnosis, Finding} from '../model/diagnosis'
import {NoWork} from '../model/problem'
import {redactDeep} from '../model/text'
import {type Project, requireProject} from '../project/locate'
import {RunControl} from '../run/control'
import {checkAgents} from '../setup/doctor/agents'
import {checkAwake} from '../setup/doctor/awake'
import {type Check, fromError, type Result, skipped} from '../setup/doctor/check'
import {checkSandbox, whyTreeIsBusy, withDoctorContext} from '../setup/doctor/context'
import {checkConfig, checkPlan, checkRun, settingsOf} from '../setup/doctor/files'
import {checkGates, tryGates} from '../setup/doctor/gates'
import {checkCommits, checkGit, checkWhoCommits, checkWorkingTree} from '../setup/doctor/git'
import {checkTelegram} from '../setup/doctor/telegram'
import {onStopSignal} from '../system/stop-signals'
import type {ProcessLimits} from '../system/supervise'

export interface DoctorOptions {
  deep: boolean
  /** The settings that a build's flags give. */
  settings?: ConfigInput
  /** A scheduled build leaves the checkout alone, and may get its tasks later. */
  scheduled?: boolean
  moreChecks?: Record<string, Check>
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
export async function diagnose(options: DoctorOptions): Promise<Diagnosis | undefined> {
  let project: Project
  try {
    project = requireProject()
  } catch (error) {
    const finding = {check: 'project', ...fromError(error)}
    options.onFinding(finding)
    return {ok: false, findings: [finding], settings: []}
  }
  return withDoctorContext(project, options, async (context, unreadable) => {
    const findings: Finding[] = []
    const resultOf = (error: unknown): Result =>
      options.scheduled && error instanceof NoWork ? skipped('there are no tasks yet') : fromError(error)
    for (const [check, run] of Object.entries({...checks, ...options.moreChecks})) {
      if (options.scheduled && run === checkWorkingTree) continue
      // Asked anew each time: nothing keeps a run from starting meanwhile.
      const ask = async (): Promise<Result[]> => run({...context, treeIsBusy: whyTreeIsBusy(project)})
      const results = unreadable.get(run) ?? (await ask().catch((error: unknown) => [resultOf(error)]))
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
  })
}

/** Runs gates as `doctor` does. A stop signal ends the trial and not the program. */
export async function tryProposedGates(
  gates: readonly string[],
  onStart: (command: string) => void,
): Promise<{results: Result[]; stopped: boolean}> {
  const {signals, stopNow} = new RunControl(() => {})
  const stopListening = onStopSignal(stopNow)
  const options = {deep: false, processLimits: signals}
  const results = await withDoctorContext(requireProject(), options, async (context, unreadable) => {
    // The project's code never runs without a sandbox that was asked for.
    const noSandbox = unreadable.get(checkSandbox)
    if (noSandbox) return noSandbox
    await checkSandbox(context)
    return context.treeIsBusy ? [skipped(context.treeIsBusy)] : tryGates(context, gates, onStart)
  })
    .catch((error: unknown) => [fromError(error)])
    .finally(stopListening)
  return {results, stopped: signals.stop.aborted}
}
