import type {Diagnosis} from '../model/diagnosis'
import type {Schedule} from '../project/schedules'
import type {RunSettings} from '../run/session'
import {locateBranch} from '../run/sync-source'
import {schedulers} from '../schedulers/registry'
import type {Check, DoctorContext, Result} from '../setup/doctor/check'
import {checkoutOf} from '../setup/doctor/git'
import {checkGitHub, checkPushRemote, checkRemoteBranch} from '../setup/doctor/remote'
import {withOnlyVariables} from '../system/bare-environment'
import {type DoctorOptions, diagnose} from './doctor'
import type {BuildRequest} from './runs'

/** `doctor --deep` for a schedule's flags, with no more variables than the night will have. */
export function diagnoseNight(
  schedule: Schedule,
  {request: {settings}, options}: {request: RunSettings; options: BuildRequest},
  reporting: Pick<DoctorOptions, 'processLimits' | 'onFinding'>,
): Promise<Diagnosis | undefined> {
  const {push, pr, branch, sync, importLabel} = options
  const moreChecks: Record<string, Check> = {
    ...(sync && {sync: (context) => checkSync(context, sync)}),
    ...((push || pr) && {push: (context) => checkPushRemote(context, branch)}),
    ...((pr || importLabel) && {github: checkGitHub}),
  }
  const provided = schedulers[schedule.scheduler].provides.map((name) => [name, process.env[name]])
  const env = {...Object.fromEntries(provided), ...schedule.env}
  return withOnlyVariables(env, () => diagnose({...reporting, settings, moreChecks, deep: true, scheduled: true}))
}

async function checkSync(context: DoctorContext, branch: string): Promise<Result[]> {
  const git = checkoutOf(context)?.git
  const from = git && (await locateBranch(git, branch)).from
  return from ? checkRemoteBranch(context, from.remote, from.name) : []
}
