import {join} from 'node:path'
import {warning} from '../model/events'
import type {Cause, Outcome} from '../model/outcome'
import {lastLines} from '../model/text'
import {platform} from '../system/platform/current'
import type {Oversight} from '../system/supervise'
import {runChecked} from './checked-command'
import type {Surroundings} from './run-context'

interface Place {
  dir: string
  env: NodeJS.ProcessEnv
  taskId?: string
  /** The task's own commands, which follow the project's. */
  verify?: readonly string[]
  /** The task's own, where it can be stopped apart from the run. */
  oversight?: Oversight
}

/** The user's check commands, and which of them have been red since before the first task. */
export class Gates {
  private readonly neverPassed = new Map<string, Cause>()
  private runs = 0

  constructor(
    private readonly run: Surroundings,
    readonly commands: readonly string[],
    private readonly allowRed: boolean,
  ) {}

  get red(): string[] {
    return [...this.neverPassed.keys()]
  }

  /** The red gates that the next task has to mend. */
  get duty(): Cause[] {
    return this.allowRed ? [] : [...this.neverPassed.values()]
  }

  /** Runs every gate before the first task, so that an old failure is not taken for a new one. */
  async baseline(
    dir: string,
    ifRed: string = this.allowRed ? 'It binds once it has passed.' : 'The first task is told to mend it.',
  ): Promise<void> {
    if (this.commands.length === 0) {
      this.run.emit(
        warning('There are no gates, so tasks are unverified. Add "qualityGates" to config.json, or --gate to a loop.'),
      )
    }
    for (const command of this.commands) {
      const outcome = await this.runOne(command, {dir, env: this.run.env})
      if (outcome.kind !== 'rejected') continue
      this.neverPassed.set(command, outcome.cause)
      const {summary, detail = ''} = outcome.cause
      this.run.emit(warning(`${summary} before any task: it is already red. ${ifRed}\n${lastLines(detail, 3)}`.trim()))
    }
  }

  /** `land` is called if the gates pass. Only work that lands turns a red gate green. */
  async guard(place: Place, land: () => Promise<Outcome>): Promise<Outcome> {
    const passed: string[] = []
    const checked = await this.check(place, passed)
    const outcome = checked.kind === 'verified' ? await land() : checked
    if (outcome.kind === 'verified') for (const command of passed) this.neverPassed.delete(command)
    return outcome
  }

  /** Stops at the first gate that fails and binds. Adds the ones that pass to `passed`. */
  async check(place: Place, passed: string[] = []): Promise<Outcome> {
    const {verify = []} = place
    for (const command of new Set([...this.commands, ...verify])) {
      const outcome = await this.runOne(command, place)
      const excused =
        outcome.kind === 'rejected' && this.allowRed && this.neverPassed.has(command) && !verify.includes(command)
      if (outcome.kind === 'verified') passed.push(command)
      else if (!excused) return outcome
    }
    return {kind: 'verified'}
  }

  private async runOne(command: string, place: Place): Promise<Outcome> {
    let outcome = await this.runOnce(command, place, false)
    for (let retries = this.run.config.limits.gateRetries; retries > 0 && outcome.kind === 'rejected'; retries -= 1) {
      outcome = await this.runOnce(command, place, true)
      if (outcome.kind === 'verified')
        this.run.emit(warning(`The gate \`${command}\` is flaky: it failed, and passed when run again.`))
    }
    return outcome
  }

  private async runOnce(
    command: string,
    {dir, env, taskId, oversight = this.run.oversight}: Place,
    isRetry: boolean,
  ): Promise<Outcome> {
    const start = performance.now()
    this.runs += 1
    const log = `gate-${this.runs}.log`
    this.run.emit({type: 'gate-started', taskId, command})
    const result = await runChecked({...this.run, oversight}, {...platform.shell(command), cwd: dir, env}, log)
    if (result.kind === 'stopped') return {kind: 'interrupted'}
    const durationMs = Math.round(performance.now() - start)
    const passed = result.kind === 'passed'
    this.run.emit({type: 'gate-ended', taskId, command, passed, flaky: passed && isRetry, durationMs})
    if (result.kind === 'passed') return {kind: 'verified'}
    return {
      kind: 'rejected',
      cause: {
        kind: 'gate',
        summary: `The gate \`${command}\` ${result.how}`,
        detail: result.output,
        log: join(this.run.logs.folder, log),
      },
    }
  }
}
