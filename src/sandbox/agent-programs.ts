import type {Agent} from '../agents/agent'
import {Problem} from '../model/problem'
import {firstInstalledAgent, programNameOf, programOf} from '../project/installed-agents'
import {versionOf} from '../system/programs'
import {superviseConfined} from './confined'
import type {ExecContext} from './exec-context'

/** A container has its own programs, so the host need not have the agent. */
export function programFor({sandbox}: ExecContext, agent: Agent): string | undefined {
  return sandbox?.hasOwnPrograms ? programNameOf(agent) : programOf(agent)
}

/** For when none is configured. Only the host can be searched. */
export function defaultAgent(known: readonly Agent[], hasOwnPrograms = false): Agent {
  if (!hasOwnPrograms || known.some(programOf)) return firstInstalledAgent(known)
  throw new Problem('It is not known which agent the sandbox has.', 'Name it with --agent, or in config.json.')
}

/** With the login command that reaches it there. */
export function asSeenInside({sandbox}: ExecContext, agent: Agent): Agent {
  return sandbox?.login ? {...agent, login: sandbox.login(agent.id, agent.login ?? 'sh')} : agent
}

/** Asked inside, since the agent may have rewritten what its program loads. */
export function versionFor(run: ExecContext, agent: Agent, program: string): Promise<string | undefined> {
  const cwd = run.project.dir
  return versionOf(program, run.env, (launch, watch) =>
    superviseConfined(run, () => ({...launch, cwd}), watch, {cwd, agent}),
  )
}
