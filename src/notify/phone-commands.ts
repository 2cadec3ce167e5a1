import {describeAllowance} from '../model/allowance'
import {formatDuration, formatLocalTime} from '../model/duration'
import type {RunEvent} from '../model/events'
import {Problem} from '../model/problem'
import {type Request, requestSchema} from '../model/requests'
import {count, nthTry} from '../model/text'
import {formatCost, formatTokens} from '../model/usage'
import {knownFailuresNote} from '../views/event-words'
import type {ProjectStatus, Remote, TaskStatus} from '../views/status'
import {brief} from './alerts'
import type {TaskRefs} from './task-refs'

const help = `commands
/status – progress, and what needs you
/log – the latest of what the agent said and did
/hint TEXT – tell the next attempt something
/add TEXT – add a task
/retry ID – try a task again
/skip ID – leave a task out
/undo ID – take a landed task back
/redo ID TEXT – have it reworked; with --fresh, built anew
/pause – pause after this attempt
/resume – go on
/stop – stop once this task is through
/stop now – stop at once, parking the work
To answer a question, reply to its message.`

/** Carries out what the user sent. Each method returns the reply, or throws a Problem that says why not. */
export class PhoneCommands {
  constructor(
    private readonly remote: Remote,
    private readonly refs: TaskRefs,
    private readonly log: () => string,
  ) {}

  async command(name: string, text: string): Promise<string> {
    switch (name) {
      case 'status':
        return statusLines(await this.remote.status()).join('\n')
      case 'log':
        return this.log()
      case 'hint':
      case 'add':
        return this.#ask({type: name, text: required(text, `/${name} TEXT`)})
      case 'retry':
      case 'skip':
      case 'undo':
        return this.#ask({type: name, taskId: required(text, `/${name} ID`)})
      case 'redo':
        return this.#ask(redoRequest(text))
      case 'pause':
      case 'resume':
        return this.#ask({type: name})
      case 'stop':
        if (!/^(now)?$/i.test(text)) throw new Problem('Nothing was stopped.', 'Send /stop or /stop now.')
        return this.#ask({type: 'stop', afterTask: !text})
      default:
        return help
    }
  }

  async answer(ref: string, text: string): Promise<string> {
    const {id, question} = await this.#openTask(ref)
    if (question === null) throw new Problem(`${id} has no open question.`, 'Use its buttons, or /hint TEXT.')
    return this.#ask({type: 'answer', taskId: id, text})
  }

  async press(data: string): Promise<string> {
    const [type, ref = ''] = data.split(':')
    if (type !== 'retry' && type !== 'skip') throw new Problem('That button is not known.', 'See /help.')
    return this.#ask({type, taskId: (await this.#openTask(ref)).id})
  }

  async #openTask(ref: string): Promise<TaskStatus> {
    const taskId = this.refs.taskOf(ref)
    const tasks = (await this.remote.status()).specs.flatMap((spec) => spec.tasks)
    const task = tasks.find(({id}) => id === taskId)
    if (task?.status === 'blocked' || task?.status === 'failed') return task
    throw new Problem('That is no longer open, so nothing was done.', 'See /status.')
  }

  async #ask(request: Request): Promise<string> {
    return (await this.remote.ask(requestSchema.parse(request))).message
  }
}

/** A phone's keyboard may have made a dash of the two hyphens. */
const freshFlag = /(?:^|\s)(?:--|[–—])fresh(?=\s|$)/

function redoRequest(words: string): Request {
  const [, taskId = '', text = ''] =
    words
      .replace(freshFlag, '')
      .trim()
      .match(/^(\S+)\s+(.*)$/s) ?? []
  return {type: 'redo', taskId, text: required(text, '/redo ID TEXT'), fresh: freshFlag.test(words)}
}

function required(text: string, usage: string): string {
  if (!text) throw new Problem('Something is missing.', `Send ${usage}.`)
  return text
}

export function isCommand(name: string): boolean {
  return name === 'help' || help.includes(`\n/${name} `)
}

const barWidth = 10
const mostSetAside = 8

/** For `/status` and the progress message. */
export function statusLines(status: ProjectStatus): string[] {
  const {counts, run, underWay, costUsd, costIsEstimate, tokens, allowances, specs} = status
  const filled = Math.floor((barWidth * (counts.completed + counts.skipped)) / Math.max(1, counts.total))
  const spent = costUsd === null ? tokens > 0 && formatTokens(tokens) : formatCost(costUsd, costIsEstimate)
  const until = run?.waitingUntil && ` for ${run.agent} until ${formatLocalTime(Date.parse(run.waitingUntil))}`
  const setAside = specs.flatMap(({tasks}) => tasks).filter(({status}) => status === 'blocked' || status === 'failed')
  return [
    `${counts.completed} of ${count(counts.total, 'task')} done`,
    '▰'.repeat(filled) + '▱'.repeat(barWidth - filled),
    run && [run.state + (until ?? ''), formatDuration(run.durationMs), spent].filter(Boolean).join(' · '),
    ...allowances.map(describeAllowance),
    ...underWay.map(({title, attempt, maxAttempts}) => `Now: ${brief(title)} (${nthTry(attempt, maxAttempts)})`),
    ...setAside
      .slice(0, mostSetAside)
      .map(({id, title, status, reason, question}) =>
        brief(`${question ? 'question' : status} ${id}: ${question ?? reason ?? title}`),
      ),
    setAside.length > mostSetAside && `and ${setAside.length - mostSetAside} more`,
  ].filter((line) => typeof line === 'string')
}

/** What `/log` shows of an event, not yet cut or redacted. */
export function logLine(event: RunEvent): string | undefined {
  switch (event.type) {
    case 'attempt-started':
      return `▶ ${event.title} (attempt ${event.attempt}, ${event.agent})`
    case 'agent-output':
      return event.tool ? `· ${event.tool} ${event.text}` : event.text
    case 'gate-ended':
      return [event.passed ? '✓' : '✗', event.command, knownFailuresNote(event.knownFailures)].filter(Boolean).join(' ')
    case 'attempt-ended':
      return `■ ${event.cause ?? event.outcome}`
    default:
      return undefined
  }
}
