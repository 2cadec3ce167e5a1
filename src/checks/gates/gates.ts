import pLimit, {type LimitFunction} from 'p-limit'
import {warning} from '../../model/events'
import {compareWithBaseline, whyNoBaseline} from '../../model/gate-output/ratchet'
import type {GateReport} from '../../model/gate-output/report'
import type {Cause, Objection} from '../../model/outcome'
import type {RunEnd} from '../../model/run-end'
import {count, lastLines, someOf} from '../../model/text'
import {forgetGatePass} from '../../project/gate-pass'
import {packageManifest} from '../../project/package-manifest'
import {parallelGates} from '../../project/parallel-gates'
import type {ExecContext} from '../../sandbox/exec-context'
import {runSetup} from '../../workspace/setup-command'
import {lackOf} from './cannot-run'
import {blameOurFiles, explainRedStart, namesOurFolder, ourFilesAdvice, type RedStart, stopsBuild} from './first-run'
import {runGateInCopy} from './in-copy'
import {Passes} from './passes'
import {type GateCall, type GateRun, runGate} from './run-gate'

interface Place {
  dir: string
  env: NodeJS.ProcessEnv
  taskId?: string
  /** The task's own commands, which follow the project's. */
  verify?: readonly string[]
  stop?: AbortSignal
}

/** The gates that are red at some commit, by command, each with its failures where those are tracked. */
export type Baseline = ReadonlyMap<string, {cause: Cause; known?: GateReport}>

interface Result {
  objection?: Objection
  /** The baseline as it is once this work has landed. */
  after: Baseline
}

interface Rules {
  /** `--allow-red-gates` */
  allowRed?: boolean
  /** Whether old failures may stay, where the output names them. */
  ratchets?: boolean
  mayBeUnwritten?: boolean
}

/** The user's check commands, and what was wrong with them before the first task. */
export class Gates {
  /** At the branch's tip. Only work that lands changes it. */
  baseline: Baseline = new Map()
  /** The gates that object to our own files, and so are judged without them. */
  readonly objectToOurFiles = new Set<string>()
  readonly passes = new Passes()
  /** A worker may still be on a commit whose failures another has mended since. */
  private readonly earlier = new Map<string, Baseline>()
  /** Whatever runs a gate or a `verify` beside other tasks goes through this. */
  readonly inTurn: LimitFunction
  private runs = 0

  constructor(
    private readonly run: ExecContext,
    readonly commands: readonly string[],
    private readonly rules: Rules = {},
  ) {
    this.inTurn = pLimit(parallelGates(run.config))
  }

  /** The red gates that keep a run from ending well. */
  get red(): string[] {
    const {ratchets} = this.rules
    return [...this.baseline].flatMap(([command, {known}]) => (known && ratchets ? [] : command))
  }

  /** The red gates that the next task has to mend. */
  get duty(): Cause[] {
    return this.rules.allowRed ? [] : [...this.baseline.values()].flatMap(({cause, known}) => (known ? [] : cause))
  }

  /** The first call for a commit must come while that is the tip. */
  baselineAt(commit: string | undefined): Baseline {
    const baseline = (commit && this.earlier.get(commit)) || this.baseline
    if (commit) this.earlier.set(commit, baseline)
    return baseline
  }

  noteLanding(commit: string | undefined, baseline: Baseline = this.baseline): void {
    this.baseline = baseline
    this.passes.noteLanding(commit, baseline)
    if (commit) this.earlier.set(commit, baseline)
  }

  /** Runs every gate before the first task, so that an old failure is not taken for a new one. Returns why no task may begin. */
  async takeBaseline(dir: string, ifUnknown = 'The first task is told to mend it.'): Promise<RunEnd | undefined> {
    const {emit} = this.run
    const {allowRed} = this.rules
    if (this.commands.length === 0)
      emit(
        warning('There are no gates, so tasks are unverified. Add "qualityGates" to config.json, or --gate to a loop.'),
      )
    for (const command of this.commands) {
      const start = await this.tryOut(command, dir)
      if (!start) continue
      const {cause, message, fix} = start
      const ending = lastLines(cause.detail ?? '', 3)
      if (stopsBuild(start) && !allowRed)
        return {reason: 'refused', message: `${message}\n${ending}`.trim(), nextStep: fix}
      if (start.kind === 'our-files') {
        this.excuseOurFiles(command, start)
        continue
      }
      const known = start.kind === 'red' ? start.known : undefined
      this.baseline = new Map(this.baseline).set(command, {cause, known})
      const consequence = allowRed
        ? 'Until it has passed, it stops no task, not even one that adds a failure.'
        : ifUnknown
      emit(
        warning(
          `${[message, fix, !known && consequence].filter(Boolean).join(' ')}\n${known ? someOf(known.failures, 5) : ending}`.trim(),
        ),
      )
    }
    return undefined
  }

  /** Runs one gate on a tree that no task has touched. Undefined if it is green. */
  async tryOut(command: string, dir: string): Promise<RedStart | undefined> {
    const {run, rules} = this
    const {call, gate} = await this.runWithRetries(command, {dir, env: run.env})
    if (gate.kind !== 'failed') return undefined
    forgetGatePass(run.project)
    const ratchets = Boolean(rules.ratchets || rules.allowRed)
    return explainRedStart(run, call, gate, {ratchets, mayBeUnwritten: Boolean(rules.mayBeUnwritten)})
  }

  /** Stops at the first gate that objects. */
  check(place: Place, before: Baseline): Promise<Result> {
    return this.inTurn(() => this.runAll(place, before))
  }

  private async runAll(place: Place, before: Baseline): Promise<Result> {
    const {verify = []} = place
    const after = new Map(before)
    for (const command of new Set([...this.commands, ...verify])) {
      if (place.stop?.aborted) return {objection: {kind: 'interrupted'}, after}
      const old = verify.includes(command) ? undefined : before.get(command)
      const {gate, objection} = await this.runWithRetries(command, place, old?.known)
      if (gate.kind === 'stopped') return {objection: {kind: 'interrupted'}, after}
      if (gate.kind === 'passed') after.delete(command)
      else if (!objection) after.set(command, {cause: gate.cause, known: gate.report()})
      else if (!(old && !old.known && this.rules.allowRed))
        return {objection: {kind: 'rejected', cause: objection}, after}
    }
    return {after}
  }

  private async runWithRetries(
    command: string,
    place: Place,
    known?: GateReport,
  ): Promise<{call: GateCall; gate: GateRun; objection?: Cause}> {
    const {emit, config} = this.run
    const {taskId, dir, env, stop} = place
    for (let retries = 0; ; retries += 1) {
      const start = performance.now()
      this.runs += 1
      const call = {command, dir, env, stop, logName: `gate-${this.runs}.log`}
      emit({type: 'gate-started', taskId, command})
      const gate = await this.runFairly(call, place, known)
      if (gate.kind === 'stopped') return {call, gate}
      const objection = objectionTo(call, gate, known)
      const flaky = !objection && retries > 0
      const knownFailures = gate.kind === 'failed' && !objection ? gate.report()?.failures.length : undefined
      emit({
        type: 'gate-ended',
        taskId,
        command,
        passed: !objection,
        flaky,
        knownFailures,
        durationMs: Math.round(performance.now() - start),
      })
      if (flaky) emit(warning(`The gate \`${command}\` is flaky: it failed, and passed when run again.`))
      if (!objection || retries >= config.limits.gateRetries) return {call, gate, objection}
    }
  }

  /** Neither missing dependencies nor our own files are held against a task. */
  private async runFairly(call: GateCall, {taskId}: Place, known?: GateReport): Promise<GateRun> {
    const {run} = this
    let gate = await runGate(run, call)
    if (!taskId || gate.kind !== 'failed' || !objectionTo(call, gate, known)) return gate
    if (lackOf(gate, call.dir)?.kind === 'dependencies' && (await runSetup(run, call.dir, call.env))?.kind === 'passed')
      gate = await runGate(run, call)
    if (gate.kind !== 'failed' || !objectionTo(call, gate, known) || !run.project.repository) return gate
    const isSuspect = namesOurFolder(gate) || this.objectToOurFiles.has(call.command)
    if (!isSuspect && !(this.passes.areOurFilesInDoubt && (await blameOurFiles(run, call, gate)))) return gate
    const without = await runGateInCopy(run, call, 'nothing')
    if (!objectionTo(call, without, known)) this.excuseOurFiles(call.command, ourFilesAdvice(call.command, gate))
    // Its complaints about our files would only mislead the next try.
    return without.kind === 'failed' && lackOf(without, call.dir) ? gate : without
  }

  private excuseOurFiles(command: string, {message, fix}: {message: string; fix: string}): void {
    if (!this.objectToOurFiles.has(command))
      this.run.emit(warning(`${message} This run judges the work without them. ${fix}`))
    this.objectToOurFiles.add(command)
  }
}

/** The names of the failures that are let through. */
export function knownFailuresIn(baseline: Baseline): string[] {
  return [...baseline.values()].flatMap(({known}) => known?.failures ?? [])
}

export function withKnownFailures(end: RunEnd, baseline: Baseline): RunEnd {
  const {length} = knownFailuresIn(baseline)
  return length > 0
    ? {...end, message: `${end.message} The gates still have ${count(length, 'known failure')} from before.`}
    : end
}

function objectionTo({command, dir}: GateCall, gate: GateRun, known: GateReport | undefined): Cause | undefined {
  if (gate.kind !== 'failed') return undefined
  if (!known) return gate.cause
  const because = (why: string): Cause => ({...gate.cause, summary: `${gate.cause.summary}${why}`})
  const report = gate.report()
  if (!report) return because(', and its output does not show that only the known failures are left')
  const comparison = compareWithBaseline(known, report)
  // The work may have added a command to the script, which the old failures would hide.
  const hidden = comparison.kind === 'known' && whyNoBaseline(command, report, packageManifest(dir).scripts)
  if (comparison.kind === 'known') return hidden ? because(`. ${hidden}`) : undefined
  if (comparison.kind === 'incomplete') return because(`: ${comparison.why}`)
  return because(` with ${count(comparison.failures.length, 'new failure')}: ${someOf(comparison.failures)}`)
}
