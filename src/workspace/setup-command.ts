import type {Config} from '../model/config'
import {info} from '../model/events'
import type {ExecContext} from '../sandbox/exec-context'
import {type CommandResult, runCommand} from '../sandbox/run-command'
import {platform} from '../system/platform/current'

export function setupCommand({setup, worktree}: Config, isWorktree: boolean): string | undefined {
  return (isWorktree && worktree.setup) || setup || undefined
}

/** Installs the dependencies in a project's folder. Undefined if no command is set for that. */
export async function runSetup(
  run: ExecContext,
  dir: string,
  env: NodeJS.ProcessEnv,
): Promise<CommandResult | undefined> {
  const isWorktree = dir !== run.project.dir
  const command = setupCommand(run.config, isWorktree)
  if (!command) return undefined
  run.emit(info(`Running \`${command}\` in ${isWorktree ? 'a worktree' : 'the checkout'}.`))
  const result = await runCommand(run, {...platform.shell(command), cwd: dir, env}, {logName: 'setup.log'})
  const key = isWorktree && run.config.worktree.setup ? 'worktree.setup' : 'setup'
  return result.kind === 'failed' ? {...result, how: `${key} \`${command}\` ${result.how}`} : result
}
