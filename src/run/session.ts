import {randomBytes} from 'node:crypto'
import {join} from 'node:path'
import {Budget} from '../attempt/budget'
import {type AgentOptions, Lineup} from '../attempt/lineup'
import {Roster} from '../attempt/roster'
import type {RunContext} from '../attempt/run-context'
import type {Loop} from '../loops/loop'
import type {ConfigInput} from '../model/config'
import {info, type Mode, warning} from '../model/events'
import {asProblem, messageOf} from '../model/problem'
import type {Request} from '../model/requests'
import {type ExitCode, exitCodeOf, exitCodes, type RunEnd} from '../model/run-end'
import {redactor} from '../model/text'
import {type LoadedConfig, loadConfig} from '../project/config'
import {protectSecrets} from '../project/config-edit'
import {serveInbox} from '../project/inbox'
import {journalWriter, runFolder} from '../project/journal'
import {requireProject} from '../project/locate'
import {takeLock} from '../project/lock'
import {OurFiles} from '../project/our-files'
import {RunLogs} from '../project/run-logs'
import {childEnvironment} from '../system/supervise'
import {type Display, terminalListener} from '../ui/terminal'
import {EventBus} from './event-bus'
import {notifiers} from './notifiers'
import {StopControl} from './stop-control'

export interface RunRequest {
  mode: Mode
  /** The settings that flags give. */
  settings: ConfigInput
  agentOptions: AgentOptions
  display: Display
  /** Checks the preconditions, changing nothing. */
  prepare(run: RunContext, hire: () => Roster): Loop | Promise<Loop>
}

/** A run's life: lock, check, attach the listeners, run the loop, and map its end to an exit code. */
export async function conductRun(request: RunRequest): Promise<ExitCode> {
  const project = requireProject()
  const id = `${new Date()
    .toISOString()
    .replace(/\D/g, '')
    .replace(/^(\d{8})(\d{6})/, '$1-$2-')}${randomBytes(1).toString('hex')}`
  const inbox = join(runFolder(project, id), 'inbox')
  takeLock(project, {runId: id, mode: request.mode, inbox})

  const loaded = loadConfig(project, request.settings)
  const bus = new EventBus(redactor(loaded.secrets))
  const control = new StopControl((text) => bus.emit(info(text)))
  const run = contextFor({id, project, mode: request.mode}, loaded, bus, control)
  const stopListening = control.listen()
  const closeInbox = serveInbox(
    inbox,
    (asked) => obey(asked, control),
    (error) => bus.emit(warning(messageOf(error))),
  )
  try {
    const loop = await request.prepare(
      run,
      () => new Roster(run, new Lineup(run.config, run.mode, project.dir, request.agentOptions)),
    )
    bus.attach(journalWriter(project, id), terminalListener(request.display), ...(await notifiers(loaded, bus.emit)))
    return await runLoop(run, loop, loaded)
  } finally {
    closeInbox()
    await bus.close()
    stopListening()
  }
}

async function runLoop(run: RunContext, loop: Loop, loaded: LoadedConfig): Promise<ExitCode> {
  const start = Date.now()
  const {lineup} = loop.roster
  const finish = (end: RunEnd): ExitCode => {
    const exitCode = exitCodeOf[end.reason]
    const totals = {counts: loop.counts(), durationMs: Date.now() - start, usage: run.budget.usage}
    run.emit({type: 'run-ended', ...end, exitCode, ...totals})
    return exitCode
  }
  run.emit({
    type: 'run-started',
    runId: run.id,
    mode: run.mode,
    pid: process.pid,
    project: loaded.projectName,
    agent: lineup.runners[0]?.agent.id ?? '',
    ...loop.opening,
  })
  try {
    for (const text of [...loaded.warnings, ...protectSecrets(run.project)]) run.emit(warning(text))
    await lineup.introduce(run.emit, run.env)
    const end = await loop.go()
    run.ourFiles.release()
    return finish(end)
  } catch (error) {
    const problem = asProblem(error)
    const reason = problem?.exitCode === exitCodes.badInput ? 'refused' : 'error'
    const exitCode = finish({reason, message: messageOf(error), nextStep: problem?.nextStep})
    if (problem) return exitCode
    throw error
  }
}

function contextFor(
  run: Pick<RunContext, 'id' | 'mode' | 'project'>,
  {config, secrets}: LoadedConfig,
  {emit}: EventBus,
  control: StopControl,
): RunContext {
  const redact = redactor(secrets)
  const logs = new RunLogs(run.project, run.id, redact)
  return {
    ...run,
    config,
    emit,
    redact,
    logs,
    env: {...childEnvironment(secrets), RALPH_RUN_ID: run.id, RALPH_MODE: run.mode},
    oversight: control.signals,
    budget: new Budget(config.limits),
    ourFiles: new OurFiles(run.project, logs, emit),
    isWindingDown: () => control.windingDown,
  }
}

function obey(request: Request, control: StopControl): string {
  if (request.afterTask) control.stopAfterTask()
  else control.stopNow()
  return request.afterTask ? 'The run will stop once the current task is through.' : 'Stopping the run.'
}
