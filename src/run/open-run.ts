import {randomBytes} from 'node:crypto'
import type {AgentOptions} from '../attempt/agent-choices'
import {AgentPools} from '../attempt/agent-pool'
import {Budget} from '../attempt/budget'
import type {RunContext} from '../attempt/run-context'
import type {ConfigInput} from '../model/config'
import {type Mode, warning} from '../model/events'
import {redactor} from '../model/text'
import {type LoadedConfig, loadConfig} from '../project/config'
import {Hints} from '../project/hints'
import type {Project} from '../project/locate'
import {OurFiles} from '../project/our-files'
import type {RecoveryRecord} from '../project/recovery-record'
import {RunLogs} from '../project/run-logs'
import type {ExecContext} from '../sandbox/exec-context'
import {chooseSandbox, closeSandbox} from '../sandbox/open'
import {childEnvironment} from '../system/child-environment'
import type {Reference} from '../templates/prompts'
import type {RunControl} from './control'
import type {EventBus} from './event-bus'

export interface ContextSettings {
  mode: Mode
  /** The settings that flags give. */
  settings: ConfigInput
  /** This command's own defaults, below every config file. */
  defaults?: ConfigInput
  agentOptions: AgentOptions
  references?: readonly Reference[]
}

export interface Parts {
  id: string
  project: Project
  bus: EventBus
  control: RunControl
  recovery: RecoveryRecord
}

export function openRun({recovery, ...parts}: Parts, asked: ContextSettings): RunContext {
  const {project, bus, control} = parts
  const exec = openExec(parts, asked, recovery.track)
  const budget = new Budget(exec.config.limits, (text) => bus.emit(warning(text)))
  control.deadline = budget.deadline
  return {
    ...exec,
    recovery,
    control,
    budget,
    agents: new AgentPools(exec, budget, asked.agentOptions),
    ourFiles: new OurFiles(project, exec.logs, bus.emit),
    hints: new Hints(project),
  }
}

/** The part that needs no lock. */
export function openExec(
  {id, project, bus, control}: Omit<Parts, 'recovery'>,
  {mode, settings, defaults, references = []}: ContextSettings,
  track?: RecoveryRecord['track'],
): ExecContext & LoadedConfig {
  const loaded = loadConfig(project, settings, defaults)
  bus.redact = redactor(loaded.secrets)
  const logs = new RunLogs(project, id, bus.redact)
  const env = {...childEnvironment(loaded.secrets), RALPH_RUN_ID: id, RALPH_MODE: mode}
  const place = {project, config: loaded.config, env, processLimits: {...control.signals, track}}
  const sandbox = chooseSandbox(place, mode)
  return {...place, ...loaded, id, mode, emit: bus.emit, redact: bus.redact, logs, sandbox, references}
}

export async function closeRun(run: RunContext | undefined, recovery: RecoveryRecord): Promise<void> {
  // After a fault that left work in the tree, the record stays, and the next run recovers as from a crash.
  if (run ? !recovery.holdsWork : !recovery.crashed) {
    run?.ourFiles.release()
    recovery.clear()
  }
  if (run) await closeSandbox(run)
}

/** Sorts by time, and is unique enough to tell this run's processes from all others. */
export function newRunId(): string {
  const digits = new Date().toISOString().replace(/\D/g, '')
  return `${digits.slice(0, 8)}-${digits.slice(8, 14)}-${digits.slice(14)}${randomBytes(3).toString('hex')}`
}
