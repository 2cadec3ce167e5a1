import {formatDuration} from '../model/duration'
import type {Ending, Launch, Watch} from '../system/supervise'
import {OutputTail} from './output-tail'
import type {Surroundings} from './run-context'
import {superviseConfined} from './sandbox/confined'

export type CommandResult = {kind: 'passed'} | {kind: 'stopped'} | {kind: 'failed'; how: string; output: string}

/** Runs the project's own code, such as a gate or a commit with its hooks, in the run's sandbox if it has one. */
export function runChecked(run: Surroundings, launch: Launch, logName?: string): Promise<CommandResult> {
  return checked(run, (watch) => superviseConfined(run, () => launch, watch, {cwd: launch.cwd}), logName)
}

/** What becomes of a command under the gates' time limit. */
export async function checked(
  run: Surroundings,
  start: (watch: Watch) => Promise<Ending>,
  logName?: string,
): Promise<CommandResult> {
  const timeoutMs = run.config.limits.gateTimeout
  const output = new OutputTail(run.redact)
  const log = logName ? run.logs.open(logName) : undefined
  const onLine = (line: string): void => {
    output.add(line)
    log?.writeLine(line)
  }
  const ending = await start({...run.oversight, timeoutMs, onLine}).finally(log?.close)
  if (ending.how === 'stopped') return {kind: 'stopped'}
  if (ending.how === 'exited' && ending.exitCode === 0) return {kind: 'passed'}
  const how = ending.how === 'timeout' ? `timed out after ${formatDuration(timeoutMs)}` : `failed (${ending.status})`
  return {kind: 'failed', how, output: output.text()}
}
