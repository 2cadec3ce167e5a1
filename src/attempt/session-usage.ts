import type {AgentEvent, StoredSessions} from '../agents/agent'
import {warning} from '../model/events'
import {superviseConfined} from '../sandbox/confined'
import type {ExecContext} from '../sandbox/exec-context'
import type {Runner} from './agent-choices'

const timeoutMs = 60_000

/** Asks the agent's program for what its stream left out. No model is called. */
export async function usageOfSessions(
  run: ExecContext,
  {runner: {agent, program, version}, dir: cwd, env}: {runner: Runner; dir: string; env: NodeJS.ProcessEnv},
  sessions: StoredSessions,
): Promise<AgentEvent[]> {
  const events: AgentEvent[] = []
  for (const id of sessions.uncounted) {
    const command = agent.exportSession?.(id, version)
    if (!command || run.processLimits.stop?.aborted) break
    const stdout: string[] = []
    const {how} = await superviseConfined(
      run,
      () => ({command: program, args: command.args, cwd, env: {...env, ...command.env}}),
      {...run.processLimits, timeoutMs, onLine: (line, stream) => stream === 'stdout' && stdout.push(line)},
      {cwd, agent},
    )
    const usage = sessions.read(stdout.join('\n'))
    events.push(...(usage ?? []))
    if (!usage && how !== 'stopped')
      run.emit(warning(`${agent.name} did not tell what its session ${id} spent, so totals and caps leave that out.`))
  }
  return events
}
