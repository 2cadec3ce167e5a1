import type {RunContext} from '../attempt/run-context'
import {Gates} from '../checks/gates/gates'
import {UncheckedCommits} from '../checks/gates/unchecked-commits'
import type {LandingTools} from '../loops/build/build-tools'
import {gatesOf} from '../model/config'
import type {RunEvent} from '../model/events'
import type {Project} from '../project/locate'
import {releaseLock, takeLongEditLock} from '../project/lock'
import {PlanStore} from '../project/plan-store'
import {Progress} from '../project/progress'
import {RecoveryRecord} from '../project/recovery-record'
import type {ExecContext} from '../sandbox/exec-context'
import {proveSandbox} from '../sandbox/open'
import {onStopSignal} from '../system/stop-signals'
import type {Workspace} from '../workspace/workspace'
import {RunControl} from './control'
import {EventBus} from './event-bus'
import {type ContextSettings, closeRun, newRunId, openExec, openRun, type Parts} from './open-run'
import {recoverThenOpen} from './recovery'

const settings: ContextSettings = {
  mode: 'build',
  settings: {},
  agentOptions: {allowAll: false, plugins: false, extraArgs: []},
}

/**
 * Gives a command that commits all that a build has: the lock, recovery, the config and the sandbox. It keeps no
 * journal, so the last run stays the one that `status` and `report` show.
 */
export async function betweenRuns<Result>(
  project: Project,
  warn: (text: string) => void,
  work: (run: RunContext) => Promise<Result>,
): Promise<Result> {
  const parts = quietParts(project, warn)
  const {id, bus, control} = parts
  await takeLongEditLock(project, id)
  const stopListening = onStopSignal(control.stopNow)
  try {
    const recovery = new RecoveryRecord(project, {
      id,
      mode: settings.mode,
      pid: process.pid,
      at: new Date().toISOString(),
    })
    const open = (): RunContext => openRun({...parts, recovery}, settings)
    let run: RunContext | undefined
    try {
      run = await recoverThenOpen(project, id, recovery, bus.emit, open)
      await proveSandbox(run)
      return await work(run)
    } finally {
      await closeRun(run, recovery)
    }
  } finally {
    stopListening()
    releaseLock(project)
  }
}

/** For work in the user's checkout while a run that leaves it to them holds the lock. */
export function besideRun(project: Project, warn: (text: string) => void): ExecContext {
  return openExec(quietParts(project, warn), settings)
}

function quietParts(project: Project, warn: (text: string) => void): Omit<Parts, 'recovery'> {
  const bus = new EventBus()
  const onEvent = (event: RunEvent): void => {
    if (event.type === 'notice' && event.level === 'warning') warn(event.text)
  }
  bus.open([{onEvent}])
  return {id: newRunId(), project, bus, control: new RunControl(bus.emit)}
}

export function landingTools(run: RunContext, workspace: Workspace): LandingTools {
  const {project, ourFiles, watch} = workspace
  const store = new PlanStore(project, ourFiles.save)
  ourFiles.onReformatted = store.followFormatter
  const gates = new Gates(run, gatesOf(run.config, store.plan), {ratchets: run.config.redGates === 'ratchet'})
  const progress = new Progress(project, ourFiles.save)
  return {run, workspace, project, store, progress, gates, unchecked: watch && new UncheckedCommits(watch, gates)}
}
