import type {RunContext} from '../attempt/run-context'
import {formatDuration} from '../model/duration'
import {type Listener, type RunEvent, warning} from '../model/events'
import {messageOf} from '../model/problem'
import {cut, oneLine} from '../model/text'
import {platform} from '../system/platform/current'
import {type Launch, supervise} from '../system/supervise'
import {type Alert, alertFor, isVital} from './alerts'

type LocalContext = Pick<
  RunContext,
  'config' | 'projectName' | 'mode' | 'env' | 'processLimits' | 'redact' | 'emit'
> & {
  project: {dir: string}
}

const desktopTimeoutMs = 5000

/** `trouble` begins the warning if the command fails, and each such warning is given once. */
type CommandFor = (alert: Alert, event: RunEvent) => (Omit<Launch, 'cwd'> & {trouble: string}) | undefined

/** The event travels on stdin alone, so no shell ever reads what an agent wrote. */
export function hookListener(run: LocalContext): Listener {
  const hooks: Partial<Record<RunEvent['type'], string>> = run.config.hooks
  return commandListener(run, run.config.limits.hookTimeout, ({text}, event) => {
    const command = hooks[event.type]
    if (!command) return undefined
    const stdin = `${JSON.stringify({...event, project: run.projectName, text})}\n`
    return {...platform.shell(command), env: run.env, stdin, trouble: `The ${event.type} hook`}
  })
}

/** Shows what needs a person, and the end of the run. */
export function desktopListener(run: LocalContext): Listener {
  return commandListener(run, desktopTimeoutMs, (alert) => {
    if (!isVital(alert)) return undefined
    const [title = '', ...lines] = alert.text.split('\n')
    const notifier = platform.notifier(title, cut(lines.join('\n'), 300))
    const trouble = `Desktop notifications may not appear: ${notifier.command}`
    return {...notifier, env: {...run.env, ...notifier.env}, trouble}
  })
}

/** Runs the alerts' commands one after another in the background. None can fail the run. */
function commandListener(run: LocalContext, timeoutMs: number, commandFor: CommandFor): Listener {
  const {hurry} = run.processLimits
  const givenUp = new AbortController()
  hurry?.addEventListener('abort', () => givenUp.abort())
  const warned = new Set<string>()
  let queue = Promise.resolve()

  const failureOf = async (launch: Launch): Promise<string | undefined> => {
    let lastLine = ''
    const onLine = (line: string): void => {
      if (line.trim()) lastLine = line
    }
    const {how, exitCode, status} = await supervise(launch, {timeoutMs, stop: givenUp.signal, hurry, onLine})
    if (how === 'timeout') return `timed out after ${formatDuration(timeoutMs)}`
    if (how === 'stopped') return 'was cut short by the end of the run'
    if (exitCode === 0) return undefined
    return `failed (${status})${lastLine && `: ${cut(oneLine(run.redact(lastLine)), 200)}`}`
  }

  return {
    onEvent(event) {
      const alert = alertFor(event, run)
      const command = alert && commandFor(alert, event)
      if (!command) return
      queue = queue.then(async () => {
        const failure = await failureOf({...command, cwd: run.project.dir}).catch(
          (error) => `failed: ${messageOf(error)}`,
        )
        if (!failure || warned.has(command.trouble)) return
        warned.add(command.trouble)
        run.emit(warning(`${command.trouble} ${failure}`))
      })
    },
    // All that is left shares one time limit, so a backlog cannot keep the run from ending.
    async close() {
      const timer = setTimeout(() => givenUp.abort(), Math.min(timeoutMs, 2 ** 31 - 1))
      await queue
      clearTimeout(timer)
    },
  }
}
