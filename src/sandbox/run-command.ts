import {formatDuration} from '../model/duration'
import {OutputTail} from '../system/output-tail'
import type {Ending, Launch, Watch} from '../system/supervise'
import {superviseConfined} from './confined'
import type {ExecContext} from './exec-context'

export type CommandResult = {kind: 'passed'} | {kind: 'stopped'} | FailedCommand

export interface FailedCommand {
  kind: 'failed'
  how: string
  /** Missing if it did not end by itself. */
  exitCode?: number
  /** The end of what it printed. */
  output: string
  /** All of that, unless it was a flood. */
  wholeOutput?: string
}

const mostHeldCharacters = 20e6

export interface CommandOptions {
  /** In place of the run's own signal. */
  stop?: AbortSignal
  logName?: string
}

/** Runs the project's own code, such as a gate, in the run's sandbox if it has one. */
export function runCommand(run: ExecContext, launch: Launch, options?: CommandOptions): Promise<CommandResult> {
  return withinGateTimeout(run, (watch) => superviseConfined(run, () => launch, watch, {cwd: launch.cwd}), options)
}

export async function withinGateTimeout(
  run: ExecContext,
  start: (watch: Watch) => Promise<Ending>,
  {stop = run.processLimits.stop, logName}: CommandOptions = {},
): Promise<CommandResult> {
  const timeoutMs = run.config.limits.gateTimeout
  const output = new OutputTail(run.redact)
  const log = logName ? run.logs.open(logName) : undefined
  let lines: string[] | undefined = []
  let held = 0
  const onLine = (line: string): void => {
    output.add(line)
    log?.writeLine(line)
    held += line.length + 50
    if (held > mostHeldCharacters) lines = undefined
    lines?.push(line)
  }
  const ending = await start({...run.processLimits, stop, timeoutMs, onLine}).finally(log?.close)
  if (ending.how === 'stopped') return {kind: 'stopped'}
  if (ending.how === 'exited' && ending.exitCode === 0) return {kind: 'passed'}
  const how = ending.how === 'timeout' ? `timed out after ${formatDuration(timeoutMs)}` : `failed (${ending.status})`
  const exitCode = ending.how === 'exited' ? ending.exitCode : undefined
  return {kind: 'failed', how, exitCode, output: output.text(), wholeOutput: lines && run.redact(lines.join('\n'))}
}
