import {accessSync, constants, existsSync} from 'node:fs'
import {isDeepStrictEqual} from 'node:util'
import {checkScope, endOfWork, progressOf} from '../../loops/build/scope'
import {buildCommand} from '../../model/build-flags'
import type {Setting} from '../../model/diagnosis'
import {formatDuration} from '../../model/duration'
import {nextTask} from '../../model/schedule'
import {cli, count} from '../../model/text'
import {checkInput} from '../../project/check-input'
import {type LoadedConfig, tokenIn} from '../../project/config'
import {isRecord, valueAt} from '../../project/json-file'
import {fileNames, pathOf, shown, trustedFiles} from '../../project/locate'
import {liveHolder} from '../../project/lock'
import {flagsToSuggest} from '../../project/next-build'
import {readRecoveryRecord} from '../../project/recovery-record'
import {requireBranch} from '../../workspace/recover'
import {type DoctorContext, ok, type Result, warning} from './check'

export function checkRun({project}: DoctorContext): Result[] {
  const holder = liveHolder(project)
  if (holder) {
    const message = `A ${holder.mode} is running: run ${holder.runId}, pid ${holder.pid}.`
    return [warning(message, `Wait for it before you start another, or end it with \`${cli} stop\`.`)]
  }
  const crashed = readRecoveryRecord(project)
  if (!crashed) return []
  if (project.repository && crashed.checkpoint) requireBranch(project.repository, crashed.checkpoint)
  const message = `Run ${crashed.runs.at(-1)?.id} did not end properly.`
  return [
    warning(message, `Run \`${buildCommand(flagsToSuggest(project))}\`, which saves the half-done work and goes on.`),
  ]
}

export function checkConfig({project, loaded}: DoctorContext): Result[] {
  const results = (loaded?.warnings ?? []).map((text) => warning(text, 'Correct the key, or remove it.'))
  const shared = loaded?.layers.find(({source}) => source === shown(pathOf(project, 'config')))
  if (shared && tokenIn(shared.settings)) {
    const fix = `The next run moves it to ${fileNames.localConfig}. If it was ever committed, revoke it with @BotFather.`
    results.push(warning(`The Telegram bot token is in ${fileNames.config}, which is shared through git.`, fix))
  }
  return results.length > 0 ? results : [ok('Valid.')]
}

export function checkPlan(context: DoctorContext): Result[] {
  // A config that cannot be read has its own finding.
  const slips = context.loaded ? checkInput(trustedFiles(context.project), 'build') : []
  return [...checkNextTask(context), ...slips.map((text) => warning(text, 'Correct the key, or rename it.'))]
}

function checkNextTask({project, plan = {specs: []}}: DoctorContext): Result[] {
  const scope = {retry: false}
  checkScope(plan, scope)
  for (const path of [project.home, pathOf(project, 'plan'), pathOf(project, 'progress')])
    if (existsSync(path)) accessSync(path, constants.W_OK)
  const next = nextTask(plan, {})
  if (next) {
    const {done, total} = progressOf(plan, {})
    return [ok(`${done} of ${count(total, 'task')} done. The next is ${next.task.id}.`)]
  }
  const {reason, message, nextStep = ''} = endOfWork(plan, scope)
  return [warning(message, reason === 'done' ? `Write a spec, then run \`${cli} plan\`.` : nextStep)]
}

const secretKey = /\.botToken$|^customAgents\..+\.env\./
const durationKey = /^limits\.(\w*[tT]imeout|maxWait|maxTime)$/

/** Each setting in force, with the layer that gave it. */
export function settingsOf({config, layers}: LoadedConfig): Setting[] {
  return leavesOf(config, []).map(({path, value}) => {
    const key = path.join('.')
    const layer = layers.findLast(({settings}) => valueAt(settings, ...path) !== undefined)
    // A layer that names another agent drops the arguments of those below it.
    const isEmpty = (list: unknown): boolean => isDeepStrictEqual(list, [])
    const wasDropped = layer && key.endsWith('.args') && isEmpty(value) && !isEmpty(valueAt(layer.settings, ...path))
    return {key, value: presentable(key, value), source: layer && !wasDropped ? layer.source : 'default'}
  })
}

function presentable(key: string, value: unknown): unknown {
  if (secretKey.test(key)) return '[redacted]'
  if (key.endsWith('.apiRoot')) return String(value).replace(/\/\/[^/]*@/, '//[redacted]@')
  return durationKey.test(key) && typeof value === 'number' ? formatDuration(value).replace(/ 0[ms]$/, '') : value
}

function leavesOf(value: unknown, path: string[]): {path: string[]; value: unknown}[] {
  if (isRecord(value)) return Object.entries(value).flatMap(([key, inner]) => leavesOf(inner, [...path, key]))
  return value === undefined ? [] : [{path, value}]
}
