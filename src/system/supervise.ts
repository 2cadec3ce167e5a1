import {randomUUID} from 'node:crypto'
import type {Readable} from 'node:stream'
import {setTimeout as sleep} from 'node:timers/promises'
import {execa} from 'execa'
import {type AwakeTimer, awakeTimer} from './awake-timer'
import {type LineSplitter, splitLines} from './lines'
import {platform} from './platform/current'
import type {Command} from './platform/platform'
import type {ProcessId, Tenure} from './platform/processes'
import {endFamily} from './process-tree'

const streams = ['stdout', 'stderr'] as const
type Stream = (typeof streams)[number]

export interface Launch extends Command {
  cwd: string
  /** Its RALPH_PROCESS, where the caller has to know that beforehand. */
  tag?: string
  /** The whole environment: nothing else is inherited. */
  env: NodeJS.ProcessEnv
  stdin?: string
  /** Leaves stdin open after that text, so that its end tells the child that we have gone. */
  holdStdin?: boolean
}

/** What all the children of one run share. */
export interface ProcessLimits {
  stop?: AbortSignal
  /** Skips the grace period between SIGTERM and SIGKILL. */
  hurry?: AbortSignal
  /** Told of each child. What it returns is called once that child and its family have gone. */
  track?: (leader: ProcessId) => () => void
}

interface Input {
  writeLine(line: string): void
  end(): void
}

/** Keeps writing to a child's stdin while it runs. */
export interface Speaker {
  start(input: Input): void
  /** Called before a child that still runs is ended. It is waited for, but only briefly. */
  cancel(): Promise<void>
}

export interface Watch extends ProcessLimits {
  timeoutMs: number
  idleTimeoutMs?: number
  /** Aborted by the caller once the child has said all that matters. */
  dismiss?: AbortSignal
  speaker?: Speaker
  onLine(line: string, stream: Stream): void
}

export interface Ending {
  how: 'exited' | 'not-started' | 'timeout' | 'idle' | 'stopped' | 'dismissed'
  exitCode?: number
  /** Such as "exit code 1", "SIGKILL", or why it did not start. */
  status: string
}

const maxLineBytes = 4 * 2 ** 20
const drainMs = 1000
const briefMs = 500
const cancelMs = 2000

/** Runs a child apart from our terminal. When this settles, neither it nor anything it started is left. */
export async function supervise(launch: Launch, watch: Watch): Promise<Ending> {
  if (watch.stop?.aborted) return {how: 'stopped', status: 'not started'}
  const program = platform.startable(launch)
  if ('refusal' in program) return {how: 'not-started', status: program.refusal}
  const start = performance.now()
  const from = Date.now()
  const {tag = randomUUID()} = launch
  const child = execa(program.command, program.args, {
    cwd: launch.cwd,
    env: {...launch.env, PWD: launch.cwd, RALPH_PROCESS: tag},
    extendEnv: false,
    stdin: launch.stdin || watch.speaker ? 'pipe' : 'ignore',
    ...platform.processes.apart,
    windowsVerbatimArguments: program.verbatim,
    buffer: false,
    reject: false,
  })
  if (child.pid === undefined) return {how: 'not-started', status: (await child).originalMessage ?? 'unknown error'}
  // A child may exit without having read it all, and is then judged by what it said.
  child.stdin?.on('error', () => {}).write(launch.stdin ?? '')
  if (!launch.holdStdin && !watch.speaker) child.stdin?.end()
  const leader = platform.processes.identifyLeader(child.pid) ?? {pid: child.pid, started: 'unknown'}
  const tenure: Tenure = {pid: child.pid, from}

  child.once('exit', () => {
    tenure.until = Date.now()
  })

  const watcher = watchChild(child, watch)
  let untrack: (() => void) | undefined
  let how: Ending['how']
  try {
    untrack = watch.track?.(leader)
    watch.speaker?.start({writeLine: (line) => child.stdin?.write(`${line}\n`), end: () => child.stdin?.end()})
    how = await watcher.over
    if (watch.speaker && how !== 'exited') await letCancel(child, watch.speaker, watch.hurry)
  } finally {
    watcher.stopTiming()
    const isBrief = performance.now() - start < briefMs
    const family = {marks: [`RALPH_PROCESS=${tag}`], leaders: [leader], eldest: leader, isBrief, tenure}
    // Even if the process table cannot be read, the child itself is within reach.
    await endFamily(family, watch.hurry).finally(() => child.kill('SIGKILL'))
    untrack?.()
    await Promise.race([child, sleep(drainMs, undefined, {ref: false})])
    child.stdin?.destroy()
    watcher.stopReading()
  }
  const {exitCode, signal} = await child
  return {how, exitCode, status: signal ?? `exit code ${exitCode}`}
}

interface Child extends Record<Stream, Readable> {
  once(event: 'exit', listener: () => void): unknown
}

async function letCancel(child: Child, speaker: Speaker, hurry?: AbortSignal): Promise<void> {
  const exit = new Promise<void>((resolve) => child.once('exit', resolve))
  // However the asking goes, the child is ended next.
  await Promise.race([speaker.cancel(), exit, sleep(cancelMs, undefined, {ref: false, signal: hurry})]).catch(() => {})
}

interface Watcher {
  /** Settles once the child has exited or is to be ended. Rejects if `onLine` throws. */
  over: Promise<Ending['how']>
  stopTiming(): void
  stopReading(): void
}

function watchChild(child: Child, watch: Watch): Watcher {
  const timers: AwakeTimer[] = []
  const splitters: LineSplitter[] = []
  const listening = new AbortController()
  const over = new Promise<Ending['how']>((resolve, reject) => {
    const idle = awakeTimer(watch.idleTimeoutMs ?? Number.POSITIVE_INFINITY, () => resolve('idle'))
    timers.push(idle)
    timers.push(awakeTimer(watch.timeoutMs, () => resolve('timeout')))
    watch.stop?.addEventListener('abort', () => resolve('stopped'), {signal: listening.signal})
    watch.dismiss?.addEventListener('abort', () => resolve('dismissed'), {signal: listening.signal})
    // Not the promise of execa, which also waits for any grandchild that holds the pipes.
    child.once('exit', () => resolve('exited'))
    for (const stream of streams) {
      const lines = splitLines((line) => {
        try {
          watch.onLine(line, stream)
        } catch (error) {
          reject(error)
        }
      }, maxLineBytes)
      child[stream].on('data', (chunk: Buffer) => {
        idle.restart()
        lines.push(chunk)
      })
      splitters.push(lines)
    }
  })
  // If tracking the child fails, nobody is left to wait for this.
  over.catch(() => {})
  return {
    over,
    stopTiming() {
      for (const timer of timers) timer.cancel()
      listening.abort()
    },
    stopReading() {
      for (const stream of streams) child[stream].destroy()
      for (const lines of splitters) lines.end()
    },
  }
}
