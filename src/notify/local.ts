import type {RunContext} from '../attempt/run-context'
import {formatDuration} from '../model/duration'
import {type Listener, type RunEvent, warning} from '../model/events'
import {messageOf} from '../model/problem'
import {cut, oneLine, type Redact} from '../model/text'
import {platform} from '../system/platform/current'
import {type Launch, supervise} from '../system/supervise'
import {alertFor, isVital} from './alerts'

/** The event travels on stdin alone, so no shell ever reads what an agent wrote. */
export function hookListener({
  config,
  project,
  projectName,
  mode,
  env,
  emit,
  redact,
  processLimits,
}: RunContext): Listener {
  const hooks: Partial<Record<RunEvent['type'], string>> = config.hooks
  const queue = new CommandQueue({timeoutMs: config.limits.hookTimeout, redact, hurry: processLimits.hurry})
  const warned = new Set<string>()
  return {
    onEvent(event): void {
      const command = hooks[event.type]
      const alert = command && alertFor(event, {projectName, mode})
      if (!alert) return
      const stdin = `${JSON.stringify({...event, project: projectName, text: alert.text})}\n`
      queue.add({...platform.shell(command), cwd: project.dir, env, stdin}, (how) => {
        if (!warned.has(event.type)) emit(warning(`The ${event.type} hook ${how}`))
        warned.add(event.type)
      })
    },
    close: () => queue.close(),
  }
}

const timeoutMs = 5000

/** Shows what needs a person, and the end of the run. */
export function desktopListener({project, projectName, mode, env, emit, redact, processLimits}: RunContext): Listener {
  const queue = new CommandQueue({timeoutMs, redact, hurry: processLimits.hurry})
  let warned = false
  return {
    onEvent(event): void {
      const alert = alertFor(event, {projectName, mode})
      if (!alert || !isVital(alert)) return
      const [title = '', ...lines] = alert.text.split('\n')
      const notifier = platform.notifier(title, cut(lines.join('\n'), 300))
      queue.add({...notifier, cwd: project.dir, env: {...env, ...notifier.env}}, (how) => {
        if (!warned) emit(warning(`Desktop notifications may not appear: ${notifier.command} ${how}`))
        warned = true
      })
    },
    close: () => queue.close(),
  }
}

interface Options {
  timeoutMs: number
  redact: Redact
  /** The user will not wait any longer. */
  hurry?: AbortSignal
}

/** Runs commands one after another in the background. None can fail the run. */
class CommandQueue {
  #last: Promise<void> = Promise.resolve()
  readonly #givenUp = new AbortController()

  constructor(private readonly options: Options) {
    options.hurry?.addEventListener('abort', () => this.#givenUp.abort())
  }

  add(launch: Launch, onFailure: (how: string) => void): void {
    this.#last = this.#last.then(async () => {
      const failure = await this.#run(launch).catch((error: unknown) => `failed: ${messageOf(error)}`)
      if (failure) onFailure(failure)
    })
  }

  /** All that is left shares one time limit, so a backlog cannot keep the run from ending. */
  async close(): Promise<void> {
    const timer = setTimeout(() => this.#givenUp.abort(), Math.min(this.options.timeoutMs, 2 ** 31 - 1))
    await this.#last
    clearTimeout(timer)
  }

  async #run(launch: Launch): Promise<string | undefined> {
    const {timeoutMs, redact, hurry} = this.options
    let lastLine = ''
    const onLine = (line: string): void => {
      if (line.trim()) lastLine = line
    }
    const {how, exitCode, status} = await supervise(launch, {timeoutMs, stop: this.#givenUp.signal, hurry, onLine})
    if (how === 'timeout') return `timed out after ${formatDuration(timeoutMs)}`
    if (how === 'stopped') return 'was cut short by the end of the run'
    if (exitCode === 0) return undefined
    return `failed (${status})${lastLine && `: ${cut(oneLine(redact(lastLine)), 200)}`}`
  }
}
