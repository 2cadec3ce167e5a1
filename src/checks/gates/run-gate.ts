import {join} from 'node:path'
import {type GateReport, readGateOutput} from '../../model/gate-output/report'
import type {Cause} from '../../model/outcome'
import type {ExecContext} from '../../sandbox/exec-context'
import {type FailedCommand, runCommand} from '../../sandbox/run-command'
import {platform} from '../../system/platform/current'
import {junitFiles} from './junit-files'

export interface FailedGate extends FailedCommand {
  cause: Cause
  /** Its failures by name, where its output is recognised. */
  report(): GateReport | undefined
}

export type GateRun = {kind: 'passed'} | {kind: 'stopped'} | FailedGate

export interface GateCall {
  command: string
  dir: string
  env: NodeJS.ProcessEnv
  stop?: AbortSignal
  logName: string
}

/** Runs a gate once, and judges nothing. */
export async function runGate(run: ExecContext, {command, dir, env, stop, logName}: GateCall): Promise<GateRun> {
  const start = Date.now()
  const result = await runCommand(run, {...platform.shell(command), cwd: dir, env}, {stop, logName})
  if (result.kind !== 'failed') return result
  const {how, output: detail, wholeOutput, exitCode} = result
  const cause: Cause = {
    kind: 'gate',
    summary: `The gate \`${command}\` ${how}`,
    detail,
    log: join(run.logs.folder, logName),
  }
  let read: {report?: GateReport} | undefined
  const report = (): GateReport | undefined => {
    if (wholeOutput === undefined || exitCode === undefined) return undefined
    read ??= {report: readGateOutput(wholeOutput, {dir, junitFiles: junitFiles(dir, command, start)})}
    return read.report
  }
  return {...result, cause, report}
}
