import {type ChildProcess, spawn} from 'node:child_process'
import {join} from 'node:path'
import {setImmediate as nextTurn} from 'node:timers/promises'
import * as z from 'zod'
import type {Listener, RunEvent} from '../model/events'
import {Problem} from '../model/problem'
import {type ExitCode, exitCodes} from '../model/run-end'
import {cli, shellWord} from '../model/text'
import {shown} from '../project/locate'
import type {RunLogs} from '../project/run-logs'
import {namedFolder} from '../system/named-folder'
import {lastingLines, passingLines} from '../ui/event-lines'
import {type Line, plainText, print, toned} from '../ui/print'

const mark = 'RALPH_DETACHED'
const logName = 'run.log'
const startedSchema = z.object({runId: z.string(), log: z.string()})
type Started = z.infer<typeof startedSchema>

/** Later than `run-started`, after which saving the user's changes can still fail. */
const signsOfWork: readonly RunEvent['type'][] = ['gate-started', 'attempt-started', 'waiting', 'awaiting-answers']

/** Whether `startDetached` started this process. The mark is taken away, so that no child inherits it. */
export function claimDetached(): boolean {
  const isDetached = process.env[mark] !== undefined
  delete process.env[mark]
  return isDetached
}

/** Runs this very command again in a session of its own, and relays its output until it is at work or has ended. */
export async function startDetached(json: boolean): Promise<ExitCode> {
  const folder = namedFolder()
  const args = process.argv.slice(1).toSpliced(1, 0, ...(folder ? ['-C', folder] : []))
  const child = spawn(process.execPath, [...process.execArgv, ...args], {
    env: {...process.env, [mark]: '1'},
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
    detached: true,
  })
  child.stdout?.on('data', (chunk: Buffer) => process.stdout.write(chunk))
  child.stderr?.on('data', (chunk: Buffer) => process.stderr.write(chunk))
  const outcome = await startOrEnd(child)
  if (typeof outcome === 'number') return outcome

  // Lets through what it printed before its message.
  await nextTurn()
  child.stdout?.destroy()
  child.stderr?.destroy()
  if (child.connected) child.disconnect()
  child.unref()
  print(detachedLines(outcome, child.pid), json ? process.stderr : process.stdout)
  return exitCodes.done
}

function startOrEnd(child: ChildProcess): Promise<Started | ExitCode> {
  let interrupted = false
  // Whoever interrupts the start wants no run left behind.
  const interrupt = (): void => {
    interrupted = true
    child.kill('SIGINT')
  }
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt)
  return new Promise<Started | ExitCode>((resolve, reject) => {
    child.on('error', reject)
    child.on('message', (message) => {
      const started = startedSchema.safeParse(message).data
      if (started && !interrupted) resolve(started)
    })
    child.on('close', (code, signal) => {
      const exitCode = Object.values(exitCodes).find((known) => known === code)
      if (exitCode !== undefined || interrupted) return resolve(exitCode ?? exitCodes.stopped)
      const message = `The run died while starting (${signal ?? `exit code ${code}`}).`
      reject(new Problem(message, 'Run the command again.', exitCodes.fault))
    })
  }).finally(() => process.off('SIGINT', interrupt).off('SIGTERM', interrupt))
}

function detachedLines({runId, log}: Started, pid: number | undefined): Line[] {
  return [
    '',
    toned('good', `Run ${runId} goes on in the background (pid ${pid}). You can close this terminal.`),
    `Follow it: ${cli} status, or tail -F ${shellWord(shown(log))}`,
    `Stop it:   ${cli} stop`,
  ]
}

/** In the detached run: writes to a log what a terminal would show, and tells the starter when to leave. */
export function detachedListener(runId: string, logs: RunLogs): Listener {
  const log = logs.open(logName)
  let told = false
  return {
    onEvent(event) {
      if (!told && signsOfWork.includes(event.type)) {
        told = true
        const started: Started = {runId, log: join(logs.folder, logName)}
        // The callback takes the error of a starter that has already gone.
        process.send?.(started, () => {})
      }
      for (const line of [...passingLines(event), ...lastingLines(event)]) log.writeLine(plainText(line))
      // Each time, because an agent's `git clean` may take the file.
      log.close()
    },
  }
}
