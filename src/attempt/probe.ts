import {mkdtempSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {join} from 'node:path'
import type {Allowance} from '../model/allowance'
import type {Config} from '../model/config'
import type {Outcome} from '../model/outcome'
import {redactDeep} from '../model/text'
import {temporaryPrefix} from '../project/locate'
import type {ExecContext} from '../sandbox/exec-context'
import {removeFolder} from '../system/odd-files'
import {canonical} from '../system/platform/paths'
import {copyProject} from '../workspace/tree-copy'
import type {Runner} from './agent-choices'
import {type AgentRun, runAgent, wasCutOff} from './agent-process'
import {announce, type Subject} from './announce'
import {judge} from './judge'
import type {RunContext} from './run-context'

export const probePrompt =
  'This is a test of the connection. Use no tools, and reply with this line alone:\n\n<TASK_DONE>\n'

export function probeLimits({limits}: Config): Config['limits'] {
  return {...limits, timeout: Math.min(limits.timeout || Number.POSITIVE_INFINITY, 120_000)}
}

/** Any reply proves that the agent works, with or without the marker. */
export function judgeProbe(agentRun: AgentRun, runner: Runner, config: Config, hasWorked = false): Outcome {
  const said = judge(agentRun, runner, probeLimits(config), {hasWorked})
  if (said.kind === 'claim' || said.kind === 'blocked' || said.kind === 'question') return {kind: 'verified'}
  const isBareReply = said.kind === 'rejected' && said.cause.kind === 'no-signal' && agentRun.reading.final?.trim()
  return isBareReply ? {kind: 'verified'} : said
}

/** Finds out whether an agent works at all. It is an attempt of its own, so the caps count it. */
export async function probe(
  run: RunContext,
  runner: Runner,
  {id, title, worker, stop}: Subject & {stop?: AbortSignal},
): Promise<Outcome> {
  const {iteration, logName, announceEnd} = announce(run, runner, {id, title, worker, role: 'probe', maxTries: 1}, 1)
  const {dir, discard} = await throwawayProject(run)
  const env = {...run.env, RALPH_MODE: 'probe'}
  const timeoutMs = probeLimits(run.config).timeout
  const onAllowance = (allowance: Allowance): void => run.agents.allowances.note(runner.agent, allowance)
  const assignment = {runner, prompt: probePrompt, dir, env, iteration, logName, stop, timeoutMs, onAllowance}
  const agentRun = await runAgent(run, assignment).finally(discard)
  const {tools, usage} = agentRun.reading
  run.budget.spend(usage, wasCutOff(agentRun))
  const outcome = redactDeep(judgeProbe(agentRun, runner, run.config, run.agents.hasWorked(runner)), run.redact)
  announceEnd(outcome, {changed: false, tools, usage})
  return outcome
}

/** A copy where there is git, since the project's files may name the agent's provider, its model or its script. */
async function throwawayProject(run: ExecContext): Promise<{dir: string; discard(): void}> {
  const {project, sandbox} = run
  if (project.repository) return copyProject(run, project, project.repository.root, [])
  const dir = canonical(mkdtempSync(join(sandbox?.annex ?? tmpdir(), temporaryPrefix(run.id))))
  return {dir, discard: () => removeFolder(dir)}
}
