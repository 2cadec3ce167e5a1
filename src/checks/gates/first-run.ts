import {caveatOf, whyNoBaseline} from '../../model/gate-output/ratchet'
import type {GateReport} from '../../model/gate-output/report'
import {ignoreAdvice} from '../../model/ignore-advice'
import type {Cause} from '../../model/outcome'
import {count} from '../../model/text'
import {homeName} from '../../project/locate'
import {packageManifest} from '../../project/package-manifest'
import type {ExecContext} from '../../sandbox/exec-context'
import {setupCommand} from '../../workspace/setup-command'
import {type Lack, lackOf} from './cannot-run'
import {runGateInCopy} from './in-copy'
import type {FailedGate, GateCall} from './run-gate'

/** Why a gate is red before any task. Only `red` is something that an agent could be asked to mend. */
export type RedStart = {cause: Cause; message: string; fix: string} & (
  | {kind: 'cannot-run'}
  | {kind: 'our-files'; areCommitted: boolean}
  | {kind: 'red'; known?: GateReport}
)

export interface FirstRunRules {
  /** Whether old failures are tracked by name. */
  ratchets: boolean
  /** Whether a task may be meant to write the script that a gate runs. */
  mayBeUnwritten: boolean
}

export async function explainRedStart(
  run: ExecContext,
  call: GateCall,
  gate: FailedGate,
  rules: FirstRunRules,
): Promise<RedStart> {
  const {command, dir} = call
  const {cause} = gate
  const lack = lackOf(gate, dir)
  if (lack && !(lack.kind === 'file' && rules.mayBeUnwritten))
    return {
      kind: 'cannot-run',
      cause,
      message: `The gate \`${command}\` cannot run: ${lack.what}.`,
      fix: fixFor(lack, run, dir),
    }
  const ours = await blameOurFiles(run, call, gate)
  if (ours) return {kind: 'our-files', cause, ...ours, ...ourFilesAdvice(command, gate)}

  const report = rules.ratchets ? gate.report() : undefined
  const refusal = report
    ? whyNoBaseline(command, report, packageManifest(dir).scripts)
    : 'Its output is not recognised, so old failures cannot be told from new ones.'
  const message = `${cause.summary} before any task: it is already red.`
  if (!report || refusal) return {kind: 'red', cause, message, fix: (rules.ratchets && refusal) || ''}
  const known = `${count(report.failures.length, 'known failure')} may stay, and no new one is let in.`
  return {kind: 'red', cause, known: report, message, fix: [known, caveatOf(report)].filter(Boolean).join(' ')}
}

/** No agent is paid to install a program, and we commit nothing that turns a check red. */
export function stopsBuild(start: RedStart): boolean {
  return start.kind === 'cannot-run' || (start.kind === 'our-files' && start.areCommitted)
}

export function namesOurFolder({wholeOutput, output}: FailedGate): boolean {
  return (wholeOutput ?? output).includes(homeName)
}

export function ourFilesAdvice(command: string, {output}: FailedGate): {message: string; fix: string} {
  return {
    message: `The gate \`${command}\` is red only because of the files in ${homeName}/.`,
    fix: ignoreAdvice(`${command}\n${output}`),
  }
}

/** Undefined unless the gate is red only because of our files. */
export async function blameOurFiles(
  run: ExecContext,
  call: GateCall,
  gate: FailedGate,
): Promise<{areCommitted: boolean} | undefined> {
  const isNamed = namesOurFolder(gate)
  // A suite that named its failures, or that timed out, is not worth a second run.
  if (!run.project.repository || (!isNamed && (gate.exitCode === undefined || gate.report()))) return undefined
  const again = {...call, logName: call.logName.replace(/\.log$/, '-in-copy.log')}
  if ((await runGateInCopy(run, again, 'nothing')).kind !== 'passed') return undefined
  if ((await runGateInCopy(run, again, 'committed')).kind === 'failed') return {areCommitted: true}
  return isNamed ? {areCommitted: false} : undefined
}

function fixFor({kind}: Lack, run: ExecContext, dir: string): string {
  const correct = 'or correct "qualityGates" in config.json.'
  if (kind !== 'dependencies') return `${kind === 'program' ? 'Install that program' : 'Mend that'}, ${correct}`
  const isWorktree = dir !== run.project.dir
  const setup = setupCommand(run.config, isWorktree)
  if (!isWorktree) return `Install the dependencies${setup ? ` with \`${setup}\`` : ''}, ${correct}`
  return setup
    ? `\`${setup}\` has run in the worktree and did not install that. Correct "setup" in config.json.`
    : 'A new worktree has none. Set "setup" in config.json to the command that installs them, such as "npm ci".'
}
