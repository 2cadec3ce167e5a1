import type {Config} from '../model/config'
import {formatDuration} from '../model/duration'
import {readSignal} from '../model/markers'
import {type Outcome, rejected} from '../model/outcome'
import {cut, oneLine, tail} from '../model/text'
import type {AgentRun} from './agent-process'
import type {Runner} from './roster'

export interface Claim {
  kind: 'claim'
  /** The final message without its marker. */
  summary: string
  usedTools: boolean
}

/** What an agent's run comes to. "Done" is only a claim, which the caller has yet to verify. */
export function judge(agentRun: AgentRun, runner: Runner, limits: Config['limits']): Outcome | Claim {
  const {reading, ending} = agentRun
  if (ending.how === 'stopped') return {kind: 'interrupted'}
  if (ending.how === 'timeout') {
    return rejected('timeout', `The agent was ended at the time limit of ${formatDuration(limits.timeout)} (timeout).`)
  }
  if (ending.how === 'idle') {
    return rejected(
      'timeout',
      `The agent was ended after ${formatDuration(limits.idleTimeout)} of silence (idle timeout).`,
    )
  }
  if (reading.final === undefined) return failure(agentRun, runner)

  const signal = readSignal(reading.final)
  if (!signal)
    return rejected('no-signal', 'The agent ended without a done or blocked marker.', tail(reading.final, 1000))
  if (signal.kind !== 'done') return signal
  const summary = reading.final.replace(/[*_`]*(<TASK_DONE\s*\/?>|<promise>[^<]*<\/promise>)[*_`]*|^`{3,}.*/gm, '')
  return {kind: 'claim', summary: oneLine(summary), usedTools: Object.keys(reading.tools).length > 0}
}

function failure({reading, ending, stderr}: AgentRun, {agent}: Runner): Outcome {
  const said = cut(oneLine(reading.error?.message ?? tail(stderr, 400)), 400)
  const unavailable = (nextStep: string): Outcome => ({
    kind: 'unavailable',
    reason: `${agent.name} cannot work: ${said || ending.status}`,
    nextStep,
  })
  switch (reading.error?.kind) {
    case 'context':
      return rejected('context', 'The agent ran out of context. Read less at once, and keep command output short.')
    case 'login':
      return unavailable(`Log in with \`${agent.login}\`, then run the command again.`)
    case 'limit':
    case 'credit':
    case 'model':
      return unavailable('Mend that, then run the command again.')
  }
  if (ending.how === 'not-started' || (!reading.active && !reading.error && ending.exitCode && said)) {
    return unavailable(
      /\broot\b/.test(said) ? 'Run this command as an ordinary user.' : 'Mend that, then run the command again.',
    )
  }
  if (!reading.error && ending.exitCode === 0) return rejected('no-signal', 'The agent ended without a final message.')
  return rejected('crash', `The agent crashed (${ending.status})${said ? `: ${said}` : '.'}`, stderr)
}
