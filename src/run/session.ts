import {mkdirSync, rmSync} from 'node:fs'
import {join} from 'node:path'
import {inspect} from 'node:util'
import {setFlagsFromString} from 'node:v8'
import type {RunContext} from '../attempt/run-context'
import type {Loop} from '../loops/loop'
import {type Listener, type Mode, warning} from '../model/events'
import {asProblem, messageOf, NoWork, Problem} from '../model/problem'
import {type Ask, isPlanRequest} from '../model/requests'
import {type ExitCode, exitCodeOf, exitCodes, type RunEnd, stoppedByUser} from '../model/run-end'
import {redactDeep} from '../model/text'
import {checkInput} from '../project/check-input'
import {protectSecrets} from '../project/config-edit'
import {serveInbox} from '../project/inbox'
import {journalWriter, runFolder} from '../project/journal'
import {noteProject} from '../project/known-projects'
import {type Project, requirePlace, requireProject} from '../project/locate'
import {takeLock} from '../project/lock'
import {RecoveryRecord} from '../project/recovery-record'
import {logPruner, prune} from '../project/run-logs'
import {proveSandbox} from '../sandbox/open'
import {onStopSignal} from '../system/stop-signals'
import {type Display, terminalListener} from '../ui/terminal'
import type {ProjectStatus, Remote} from '../views/status'
import {RunControl} from './control'
import {claimDetached, detachedListener, startDetached} from './detach'
import {EventBus} from './event-bus'
import {keepAwake} from './keep-awake'
import type {QuietStart} from './night/quiet-start'
import {type ContextSettings, closeRun, newRunId, openRun} from './open-run'
import {recoverThenOpen} from './recovery'

export interface RunSettings extends ContextSettings {
  display: Display
  detach?: boolean
  /** For a run that the system's scheduler has started, and that has no terminal. */
  scheduled?: QuietStart
}

export interface RunRequest extends RunSettings {
  /** For the phone, which is on a lower floor than api/. */
  readStatus(project: Project): ProjectStatus
  /** Checks the preconditions, changing nothing. */
  prepare(run: RunContext): Loop | Promise<Loop>
}

export function projectFor(mode: Mode): Project {
  return mode === 'loop' ? requirePlace({anywhere: true}) : requireProject()
}

export function runSession(request: RunRequest): Promise<ExitCode> {
  // Under a flood of output V8 would otherwise grow its young generation by tens of MiB, and keep them all night.
  setFlagsFromString('--semi-space-growth-factor=1')
  if (request.detach && !claimDetached()) return startDetached(request.display.json)
  const project = projectFor(request.mode)
  if (request.mode === 'loop') mkdirSync(project.home, {recursive: true})
  return new Session(project, request).run()
}

/** A run's life: lock, recover, check, attach the listeners, run the loop, and map its end to an exit code. */
class Session {
  private readonly id = newRunId()
  private readonly bus = new EventBus()
  private readonly control = new RunControl(this.bus.emit)
  /** Set while the plan may be changed. */
  private loop?: Loop

  constructor(
    private readonly project: Project,
    private readonly request: RunRequest,
  ) {}

  async run(): Promise<ExitCode> {
    const {id, project, bus, control} = this
    const {mode} = this.request
    const inbox = join(runFolder(project, id), 'inbox')
    takeLock(project, {runId: id, mode, inbox})
    noteProject(project)
    const stopListening = onStopSignal(control.stopNow)
    const recovery = new RecoveryRecord(project, {id, mode, pid: process.pid, at: new Date().toISOString()})
    const closeInbox = serveInbox(
      inbox,
      (asked) => (this.loop || !isPlanRequest(asked) ? this.ask(asked) : undefined),
      (error) => bus.emit(warning(messageOf(error))),
    )
    let run: RunContext | undefined
    try {
      run = await recoverThenOpen(project, id, recovery, bus.emit, () =>
        openRun({id, project, bus, control, recovery}, this.request),
      )
      return await this.runLoop(run)
    } finally {
      closeInbox()
      this.loop = undefined
      await closeRun(run, recovery)
      await bus.close()
      if (run && this.request.scheduled?.endedIdle) forgetRun(run)
      stopListening()
    }
  }

  private async runLoop(run: RunContext): Promise<ExitCode> {
    const {id, project, config, emit} = run
    const {mode, prepare, display, detach, scheduled, readStatus} = this.request
    const inputWarnings = checkInput(project, mode)
    await proveSandbox(run)
    const loop = await prepare(run)

    const held = (listener: Listener): Listener => scheduled?.hold(listener) ?? listener
    const remote: Remote = {ask: async (request) => this.ask(request), status: async () => readStatus(project)}
    const listeners: Listener[] = [
      held(journalWriter(project, id)),
      ...(scheduled ? [] : [await terminalListener(display, {ask: this.ask})]),
      ...(detach || scheduled ? [held(detachedListener(id, run.logs))] : []),
      ...(config.keepAwake ? [keepAwake(run.env)] : []),
      ...(loop.listeners ?? []),
      logPruner(project, id, config.logs.keepRuns, emit),
      ...(await notifiers(run, remote)).map(held),
    ]
    this.bus.open(listeners, {
      type: 'run-started',
      runId: id,
      mode,
      pid: process.pid,
      project: run.projectName,
      agent: run.agents.mainAgent(),
      ...loop.opening,
    })
    this.loop = loop
    const finish = (end: RunEnd): ExitCode => {
      const exitCode = exitCodeOf[end.reason]
      emit({type: 'run-ended', ...end, exitCode, counts: loop.counts(), ...run.budget.totals()})
      return exitCode
    }
    try {
      for (const text of [...run.warnings, ...inputWarnings, ...protectSecrets(project)]) emit(warning(text))
      await run.agents.introduce()
      await Promise.allSettled(listeners.map((listener) => listener.catchUp?.()))
      return finish(await loop.go())
    } catch (error) {
      const problem = asProblem(error)
      if (problem?.exitCode === exitCodes.stopped) return finish(stoppedByUser)
      if (scheduled && error instanceof NoWork) return finish({reason: 'done', message: error.message})
      const reason = problem?.exitCode === exitCodes.badInput ? 'refused' : 'error'
      const exitCode = finish({reason, message: messageOf(error), nextStep: problem?.nextStep})
      if (problem) return exitCode
      // Nobody reads the stderr of a detached run.
      if (detach) run.logs.keep('bug.txt', inspect(error))
      throw error
    }
  }

  private readonly ask: Ask = (request) => {
    const {control, loop} = this
    if (request.type === 'stop') return {message: request.afterTask ? control.stopAfterTask() : control.stopNow()}
    if (!isPlanRequest(request)) return {message: request.type === 'pause' ? control.askToPause() : control.resume()}
    if (!loop) throw new Problem('The run is over.', 'Use the command of the same name.')
    return loop.obey(redactDeep(request, this.bus.redact))
  }
}

/** Or a week with nothing to do would push out the logs of the nights that had. */
function forgetRun({project, id, logs}: RunContext): void {
  prune(logs.folder)
  rmSync(runFolder(project, id), {recursive: true, force: true})
}

/** Each is loaded only if it is configured. */
async function notifiers(run: RunContext, remote: Remote): Promise<Listener[]> {
  const {config, project, projectName, emit} = run
  const {telegram, desktop} = config.notifications
  const listeners: Listener[] = []
  if (telegram.enabled && telegram.botToken && telegram.chatId) {
    const {telegramListener} = await import('../notify/telegram')
    // Reading uses updates up, so a plan leaves them to the build, which can act on the answers among them.
    const steering = telegram.commands && run.mode !== 'plan' ? {project, remote} : undefined
    listeners.push(telegramListener({config: telegram, projectName, steering, warn: (text) => emit(warning(text))}))
  }
  if (desktop) listeners.push((await import('../notify/local')).desktopListener(run))
  if (Object.values(config.hooks).some(Boolean)) listeners.push((await import('../notify/local')).hookListener(run))
  return listeners
}
