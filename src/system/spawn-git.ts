import {spawn} from 'node:child_process'
import {randomUUID} from 'node:crypto'
import {awakeTimer} from './awake-timer'
import {bytesOf, namesFrom} from './file-names'
import {platform} from './platform/current'
import type {Tenure} from './platform/processes'
import {endFamily} from './process-tree'

export interface GitLimits {
  timeoutMs: number
  stop?: AbortSignal
  hurry?: AbortSignal
}

export interface GitResult {
  ok: boolean
  stdout: string
  stderr: string
  /** Set if we ended it. */
  cutShort?: 'timeout' | 'stopped'
}

interface Call {
  cwd: string
  env: NodeJS.ProcessEnv
  input?: string
}

/** How long a call may still take after each signal. Not zero, because a stopped run needs git to park its work. */
const graceMs = {stop: 10_000, hurry: 2000}
const drainMs = 1000

/** Not `supervise` or execa, which double the cost of these calls, and a task makes many. */
export async function spawnGit(
  args: readonly string[],
  {cwd, env, input}: Call,
  limits: GitLimits,
): Promise<GitResult> {
  const tag = randomUUID()
  const from = Date.now()
  // Apart, so that a Ctrl+C in the terminal does not cut a git command short.
  const child = spawn(platform.locate('git'), args, {
    cwd,
    env: {...env, RALPH_PROCESS: tag},
    ...platform.processes.apart,
    stdio: [input ? 'pipe' : 'ignore', 'pipe', 'pipe'],
  })
  const output: Record<'stdout' | 'stderr', Buffer[]> = {stdout: [], stderr: []}
  for (const stream of ['stdout', 'stderr'] as const)
    child[stream]?.on('data', (chunk: Buffer) => output[stream].push(chunk))
  // Git may exit without having read it all, and then says why itself.
  child.stdin?.on('error', () => {}).end(bytesOf(input ?? ''))

  let until: number | undefined
  let status = ''
  const cleanUps: (() => void)[] = []
  const cutShort = await new Promise<GitResult['cutShort']>((resolve) => {
    const after = (ms: number, result?: GitResult['cutShort']): void => {
      cleanUps.push(awakeTimer(ms, () => resolve(result)).cancel)
    }
    after(limits.timeoutMs, 'timeout')
    for (const name of ['stop', 'hurry'] as const) {
      const beginGrace = (): void => after(graceMs[name], 'stopped')
      if (limits[name]?.aborted) beginGrace()
      // A signal of its own, since Node warns of a leak when many calls listen to one.
      const signal = AbortSignal.any(limits[name] ? [limits[name]] : [])
      signal.addEventListener('abort', beginGrace)
      cleanUps.push(() => signal.removeEventListener('abort', beginGrace))
    }
    child.on('error', (error) => {
      status = error.message
      resolve(undefined)
    })
    child.on('exit', (code, signal) => {
      until = Date.now()
      status = signal ?? `exit code ${code}`
    })
    child.on('close', () => resolve(undefined))
    // A server that a filter has started may keep stderr open for good.
    const drain = setInterval(() => {
      if (until !== undefined && child.stdout?.readableEnded && Date.now() - until > drainMs) resolve(undefined)
    }, drainMs)
    cleanUps.push(() => clearInterval(drain))
  })
  for (const cleanUp of cleanUps) cleanUp()
  if (cutShort && child.pid) await endGit({pid: child.pid, from, until}, tag, limits.hurry)
  for (const stream of child.stdio) stream?.destroy()

  const stdout = Buffer.concat(output.stdout)
  return {
    ok: !cutShort && child.exitCode === 0,
    stdout: (args.includes('-z') ? namesFrom(stdout) : stdout.toString()).replace(/\n$/, ''),
    stderr: namesFrom(Buffer.concat(output.stderr)).trim() || status,
    cutShort,
  }
}

/** Filters and signing programs end with it. Once git has exited, its pid may be another's, and only the mark counts. */
async function endGit(tenure: Tenure, tag: string, hurry?: AbortSignal): Promise<void> {
  const leader = tenure.until === undefined ? platform.processes.identifyLeader(tenure.pid) : undefined
  await endFamily({marks: [`RALPH_PROCESS=${tag}`], leaders: leader ? [leader] : [], eldest: leader, tenure}, hurry)
}
