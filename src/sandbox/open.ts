import {join} from 'node:path'
import type {Agent} from '../agents/agent'
import {agentNamed, knownAgents} from '../agents/registry'
import {parseEntry} from '../model/agent-entry'
import type {Config} from '../model/config'
import {type AgentMode, info, warning} from '../model/events'
import {messageOf, Problem} from '../model/problem'
import {annexOf, digest, pathOf} from '../project/locate'
import {stampOf, writeWhole} from '../system/files'
import {platform} from '../system/platform/current'
import {defaultAgent} from './agent-programs'
import {superviseConfined} from './confined'
import type {ExecContext} from './exec-context'
import {bwrap} from './kinds/bwrap'
import {command} from './kinds/command'
import {sbx} from './kinds/sbx'
import type {Sandbox, Site} from './sandbox'

const sandboxes: Record<Exclude<Config['sandbox']['kind'], 'none'>, (site: Site) => Sandbox> = {
  bwrap,
  sbx,
  command,
}

const startMs = 15 * 60_000

/** Starts nothing. Undefined if no sandbox is asked for. */
export function chooseSandbox(
  {project, config, env, processLimits}: Pick<ExecContext, 'project' | 'config' | 'env' | 'processLimits'>,
  mode: AgentMode,
): Sandbox | undefined {
  const {kind} = config.sandbox
  if (kind === 'none') return undefined
  if (!platform.sharesPathsWithSandboxes)
    throw new Problem('Sandboxes do not work on Windows.', 'Run this inside WSL, or with --sandbox none.')
  const {dir, home, repository} = project
  return sandboxes[kind]({
    settings: config.sandbox,
    dir,
    root: repository?.root ?? dir,
    // Outside git the planner writes among our files.
    readOnly: repository
      ? [...new Set([join(repository.root, '.git'), repository.commonDir, home])]
      : [pathOf(project, 'config'), pathOf(project, 'localConfig')],
    annex: annexOf(project),
    hash: digest(dir),
    mainAgent: () => mainAgent(config, mode, dir),
    env,
    processLimits,
  })
}

function mainAgent(config: Config, mode: AgentMode, dir: string): string {
  const known = knownAgents(config, dir)
  const {agent, rotation: [first] = []} = mode === 'plan' ? config.agents.plan : config.agents.build
  const name = agent ?? (first && parseEntry(first, 'the rotation').agent)
  return (name ? agentNamed(name, known) : defaultAgent(known, true)).id
}

/** Finds out, before anything is paid for, whether a command runs in the sandbox: the gates' one, or `agent`'s. */
export async function proveSandbox(run: ExecContext, agent?: Agent): Promise<void> {
  const {sandbox, project, env, processLimits} = run
  if (!sandbox) return
  try {
    const {how} = await superviseConfined(
      run,
      () => ({command: 'true', args: [], cwd: project.dir, env}),
      {...processLimits, timeoutMs: startMs, onLine: () => {}},
      {cwd: project.dir, agent},
    )
    if (how === 'timeout') throw new Problem(`No answer from ${sandbox.name()}.`, `${sandbox.advice}.`)
  } catch (error) {
    // Nothing has changed yet, which the exit code should say.
    throw error instanceof Problem ? new Problem(run.redact(error.message), error.nextStep) : error
  }
}

/** Names each sandbox once it is known to start. Without one, the first run in a project says what that means. */
export async function introduceSandbox(run: ExecContext, agents: readonly Agent[]): Promise<void> {
  const {sandbox, project, emit} = run
  if (sandbox) {
    for (const [name, agent] of new Map(agents.map((each) => [sandbox.name(each.id), each]))) {
      await proveSandbox(run, agent)
      emit(info(`The agent, the gates and git's hooks run in ${name}.`))
    }
    return
  }
  const told = join(project.state, 'told-of-no-sandbox')
  if (stampOf(told)) return
  emit(
    info(
      'There is no sandbox: the agent, and the code that it writes, can do all that you can. It can read, change or ' +
        'delete any of your files, use your keys and reach the network. --sandbox limits that. This is said only once.',
    ),
  )
  writeWhole(told, '')
}

export async function closeSandbox({sandbox, emit}: ExecContext): Promise<void> {
  await sandbox?.close?.().catch((error: unknown) => emit(warning(messageOf(error))))
}
