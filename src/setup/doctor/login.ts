import {mkdtempSync, realpathSync, rmSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {basename, join} from 'node:path'
import type {Runner} from '../../attempt/agent-choices'
import {runAgent} from '../../attempt/agent-process'
import {judge} from '../../attempt/judge'
import {type DoctorContext, ok, type Result, warning} from './check'

const prompt = 'This is a test of the connection. Use no tools, and reply with this line alone:\n\n<TASK_DONE>\n'
const timeoutMs = 120_000

/** One tiny prompt, in an empty folder so that the agent reads and changes nothing of the project. */
export async function askAgent(context: DoctorContext, runner: Runner): Promise<Result> {
  const {config, env} = context
  const limits = {...config.limits, timeout: Math.min(config.limits.timeout, timeoutMs)}
  const dir = realpathSync(mkdtempSync(join(context.sandbox?.annex ?? tmpdir(), 'ralph-doctor-')))
  const assignment = {runner, prompt, dir, env, iteration: 1, logName: basename(dir), timeoutMs: limits.timeout}
  const agentRun = await runAgent(context, assignment).finally(() => rmSync(dir, {recursive: true, force: true}))
  const outcome = judge(agentRun, runner, limits)
  switch (outcome.kind) {
    case 'unavailable':
      return {level: 'error', message: outcome.reason, fix: outcome.nextStep}
    case 'limited':
      return warning(outcome.reason, 'A run waits that out. To go on meanwhile, set agents.build.fallback.')
    case 'rejected': {
      // Any reply proves the login, with or without the marker.
      if (outcome.cause.kind === 'no-signal' && agentRun.reading.final?.trim()) return ok('It answers.')
      const message = `It gave no answer. ${outcome.cause.summary}`
      return {level: 'error', message, fix: `Start \`${runner.program}\` yourself to see what it needs.`}
    }
    default:
      return ok('It answers.')
  }
}
