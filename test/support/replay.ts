import {emptyReading, read} from '../../src/agents/reading'
import {agentNamed, builtInAgents} from '../../src/agents/registry'
import {judge, withDenials} from '../../src/attempt/judge'
import {OutputTail} from '../../src/system/output-tail'

const limits = {timeout: 3_600_000, idleTimeout: 1_800_000}
const setbacks = {login: /is not logged in:/, credit: /is out of credit:/, model: /cannot use this model:/}

/** Takes an agent's output through its decoder and the judge. `exit` is as in a recording, or `stopped` by us. */
export function replay(id: string, {stdout = '', stderr = '', exit = '0', usageFile = undefined}) {
  const agent = agentNamed(id, builtInAgents)
  const decode = agent.decoder('The prompt')
  const events = [
    ...stdout.split('\n').flatMap((line) => decode(line)),
    ...(decode.finish?.(usageFile, endingOf(exit).exitCode) ?? []),
  ]
  const tail = new OutputTail((text) => text)
  if (stderr) for (const line of stderr.replace(/\n$/, '').split('\n')) tail.add(line)
  const run = {
    reading: events.reduce((reading, event) => read(reading, event), emptyReading),
    ending: endingOf(exit),
    stderr: tail.text(),
  }
  const runner = {agent, program: agent.binary, allowAll: true}
  const outcome = withDenials(judge(run, runner, limits), run, runner)
  return {events, reading: run.reading, outcome, verdict: verdictOf(outcome)}
}

function endingOf(exit: string) {
  if (exit === 'stopped') return {how: 'stopped', status: exit}
  if (/^(timeout|killed-after)/.test(exit)) return {how: 'idle', status: exit}
  return {how: 'exited', status: exit, exitCode: exit.startsWith('SIG') ? undefined : Number(exit)}
}

/** One word for an outcome. A claim is `doubted` when it stands only if files have changed. */
function verdictOf(outcome): string {
  if (outcome.kind === 'claim') return outcome.usedTools ? 'done' : 'doubted'
  if (outcome.kind === 'rejected') return outcome.cause.kind
  if (outcome.kind !== 'unavailable') return outcome.kind
  return Object.keys(setbacks).find((kind) => setbacks[kind].test(outcome.reason)) ?? 'refused'
}

export function streamOf(...events: object[]): string {
  return events.map((event) => JSON.stringify(event)).join('\n')
}
