import {parse} from 'node:path'
import type {AgentError} from '../agents/agent'
import {isOwnDoing, kindOf} from '../agents/failure'
import {resetTimeIn} from '../agents/reset-time'
import type {Config} from '../model/config'
import {formatDuration} from '../model/duration'
import {type Promises, readSignal, withoutLearnings, withPlainAssumptions} from '../model/markers'
import {type Objection, rejected} from '../model/outcome'
import {cut, oneLine, tail} from '../model/text'
import type {Runner} from './agent-choices'
import type {AgentRun} from './agent-process'

export interface Claim {
  kind: 'claim'
  /** The final message without its marker. */
  summary: string
  /** The same in full. */
  message: string
  /** False too when a tool call was or may have been denied, since the agent may then only believe that it did the work. */
  usedTools: boolean
}

interface Circumstances {
  promises?: Promises
  /** Whether the program has worked in this run, so that a failure to start can be expected to pass. */
  hasWorked?: boolean
}

const again = 'then run the command again.'

/** What an agent's run comes to. "Done" is only a claim, which the caller has yet to verify. */
export function judge(
  agentRun: AgentRun,
  runner: Runner,
  limits: Config['limits'],
  {promises, hasWorked = false}: Circumstances = {},
): Objection | Claim {
  const {reading, ending} = agentRun
  if (ending.how === 'stopped') return {kind: 'interrupted'}
  if (agentRun.refusal && !reading.error && ending.how !== 'not-started') {
    const {refusal, stderr} = agentRun
    const said = oneLine(stderr ? `${asSentence(refusal)} Its last words: ${tail(stderr, 300)}` : refusal)
    return doesNotStart(said, runner, hasWorked)
  }
  if (ending.how === 'timeout' || ending.how === 'idle') {
    const why =
      ending.how === 'idle'
        ? `after ${formatDuration(limits.idleTimeout)} of silence (idle timeout)`
        : `at the time limit of ${formatDuration(limits.timeout)} (timeout)`
    // It may have spent that time retrying a limit.
    const error = reading.error ?? retriedLimit(agentRun)
    return (error && byChannel(error, runner)) ?? rejected('timeout', `The agent was ended ${why}.`)
  }

  const signal = readSignal(reading.final ?? '', promises)
  if (signal?.kind === 'done') {
    const summary = withPlainAssumptions(withoutLearnings(reading.final ?? '')).replace(
      /[*_`]*(<TASK_DONE\s*\/?>|<promise>[^<]*<\/promise>)[*_`]*|^`{3,}.*/gm,
      '',
    )
    const usedTools = Object.keys(reading.tools).length > 0 && reading.denied.length === 0 && runner.allowAll
    return {kind: 'claim', summary: oneLine(tail(summary, 4000)), message: summary, usedTools}
  }
  if (signal) return signal
  const endedCleanly = !reading.error && (ending.exitCode === 0 || (reading.ended && reading.final !== undefined))
  if (!endedCleanly) return failure(agentRun, runner, hasWorked)
  return rejected('no-signal', 'The agent ended without a done or blocked marker.', tail(reading.final ?? '', 1000))
}

/** Puts denied tool calls first, as the likely cause of whatever else went wrong. */
export function withDenials(outcome: Objection, {reading}: AgentRun, {allowAll}: Runner): Objection {
  if (outcome.kind !== 'rejected') return outcome
  const {kind, summary, detail} = outcome.cause
  if (reading.denied.length > 0) {
    return rejected(
      'denied',
      `The agent's calls to ${reading.denied.join(', ')} were denied permission. ${summary}`,
      detail,
    )
  }
  // Some agents leave a denied call out of their stream.
  return !allowAll && kind === 'no-change'
    ? rejected('denied', `${summary} With --no-allow-all its tool calls may have been denied.`)
    : outcome
}

/** Some agents tell of their retries on stderr alone. Before the model has acted, no tool can have written there. */
function retriedLimit({reading, stderr}: AgentRun): AgentError | undefined {
  const error = {message: tail(stderr, 400)}
  return !reading.active && kindOf(error) === 'limit' ? error : undefined
}

function failure({reading, ending, stderr}: AgentRun, runner: Runner, hasWorked: boolean): Objection {
  // Once an agent has been at work, stderr may hold its tools' output: only its last words are its own.
  const error = reading.error ?? {message: reading.active ? stderr.split('\n').slice(-3).join('\n') : stderr}
  const known = reading.error ? byChannel(error, runner) : byKind(error, runner)
  if (known) return known
  const said = cut(oneLine(reading.error ? error.message : tail(stderr, 400)), 400)
  // An agent's own time limit can end it before the model has answered, and that is no refusal to start.
  const started = reading.active || /wall-clock budget/.test(stderr)
  const refused = !started && !reading.error && ending.exitCode !== undefined && said !== ''
  if (ending.how !== 'not-started' && !refused) {
    return rejected('crash', `The agent crashed (${ending.status})${said ? `: ${said}` : '.'}`, stderr)
  }
  return doesNotStart(said || ending.status, runner, hasWorked)
}

function doesNotStart(said: string, {agent}: Runner, hasWorked: boolean): Objection {
  const reason = `${agent.name} does not start: ${said}`
  if (hasWorked) return {kind: 'errored', reason: asSentence(reason)}
  // Not the "root" of a path, as in a stack trace.
  const refusesRoot = /(?<![/\\])\broot\b/.test(said)
  return {
    kind: 'unavailable',
    reason,
    nextStep: refusesRoot ? 'Run this command as an ordinary user.' : `Mend that, ${again}`,
  }
}

/** What came on the error channel is a setback, whatever it says. Its wording can only tell which. */
function byChannel(error: AgentError, runner: Runner): Objection | undefined {
  const known = byKind(error, runner)
  if (known || isOwnDoing(error)) return known
  const said = cut(oneLine(error.message), 400)
  return {kind: 'errored', reason: asSentence(`${runner.agent.name} reports an error${said && `: ${said}`}`)}
}

function asSentence(text: string): string {
  return text.replace(/[^.!?]$/, '$&.')
}

/** By the name under which the program was found. */
function loginOf({agent: {login, binary, sharedName}, program}: Runner): string | undefined {
  return sharedName && parse(program).name === sharedName.binary ? login?.replace(binary, sharedName.binary) : login
}

function byKind(error: AgentError, runner: Runner): Objection | undefined {
  const {agent} = runner
  const login = loginOf(runner)
  const said = cut(oneLine(error.message), 400)
  const unavailable = (why: string, mend: string): Objection => ({
    kind: 'unavailable',
    reason: `${agent.name} ${why}: ${said}`,
    nextStep: `${mend}, ${again}`,
  })
  switch (kindOf(error)) {
    case 'limit': {
      const reset = error.resetsAt ? {at: error.resetsAt, exact: true} : resetTimeIn(error.message, Date.now())
      return {kind: 'limited', reason: asSentence(`${agent.name} is limited: ${said}`), reset}
    }
    case 'login':
      return unavailable('is not logged in', login ? `Log in with \`${login}\`` : 'Log it in')
    case 'credit': {
      const other = login ? `, or log in to another account with \`${login}\`` : ''
      return unavailable('is out of credit', `Add credit${agent.billing ? ` at ${agent.billing}` : ''}${other}`)
    }
    case 'model':
      return unavailable('cannot use this model', 'Choose another with --model or in config.json')
    case 'context':
      return rejected('context', 'The agent ran out of context. Read less at once, and keep command output short.')
    case 'halted':
      return rejected('crash', asSentence(`The agent stopped before it had finished: ${said}`))
    case 'other':
      return undefined
  }
}
