import {oneLine, tail} from '../model/text'
import type {ExecContext} from '../sandbox/exec-context'
import {supervise} from '../system/supervise'

export interface Reply {
  ok: boolean
  exitCode?: number
  stdout: string
  /** Why it failed, on one line. */
  reason: string
}

const patienceMs = 300_000
const patienceAfterStopMs = 10_000
const mostLines = 200
const neverAsk = {
  GIT_TERMINAL_PROMPT: '0',
  GIT_ASKPASS: '',
  SSH_ASKPASS_REQUIRE: 'never',
  GCM_INTERACTIVE: 'never',
  GH_PROMPT_DISABLED: '1',
  GH_FORCE_TTY: undefined,
  CLICOLOR_FORCE: undefined,
}

/** Runs a program that talks to the remote: under a time limit, and with no way to ask the user anything. */
export async function callTool(run: ExecContext, command: string, args: string[], stdin?: string): Promise<Reply> {
  const {processLimits} = run
  // In the user's own checkout, since a remote may be a path from there.
  const {project} = run
  const output: Record<'stdout' | 'stderr', string[]> = {stdout: [], stderr: []}
  // A stopped run still gets a moment to publish what it has finished.
  const isStopped = processLimits.stop?.aborted
  const {how, exitCode, status} = await supervise(
    {command, args, stdin, cwd: project.repository?.root ?? project.dir, env: {...run.env, ...neverAsk}},
    {
      ...processLimits,
      stop: isStopped ? processLimits.hurry : processLimits.stop,
      timeoutMs: isStopped ? patienceAfterStopMs : patienceMs,
      onLine(line, stream): void {
        if (output[stream].push(line) > mostLines) output[stream].shift()
      },
    },
  )
  const said = run.redact(output.stderr.filter((line) => !line.startsWith('hint:')).join(' '))
  const reason = tail(oneLine(said).replace(/:\/\/[^/\s]*@/g, '://'), 500) || status
  return {
    ok: how === 'exited' && exitCode === 0,
    exitCode,
    stdout: output.stdout.join('\n'),
    reason: how === 'timeout' ? 'it took too long' : reason,
  }
}
