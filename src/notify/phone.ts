import type {RunEvent} from '../model/events'
import {messageOf, Problem} from '../model/problem'
import {cut, oneLine} from '../model/text'
import type {Project} from '../project/locate'
import type {Remote} from '../views/status'
import {accountLines, brief, headed, longestMessage, type Message, type SetAsideEvent} from './alerts'
import type {Outbox} from './outbox'
import {isCommand, logLine, PhoneCommands, statusLines} from './phone-commands'
import {Poller} from './poller'
import {ProgressMessage} from './progress-message'
import {refIn, refLine, TaskRefs} from './task-refs'
import type {TelegramClient} from './telegram-client'
import {fromUser, type Pressed, type Written} from './updates'

const landedShown = 5
const logLength = 18
const removalMs = 1500

export interface Steering {
  project: Project
  remote: Remote
}

interface Options extends Steering {
  client: TelegramClient
  outbox: Outbox
  projectName: string
  allowedUsers: readonly number[]
  warn: (text: string) => void
}

/** The two-way side of the chat, during a build. */
export class Phone {
  readonly poller: Poller
  readonly #refs: TaskRefs
  readonly #commands: PhoneCommands
  readonly #progress: ProgressMessage
  readonly #log: string[] = []
  /** The ids of the messages that this run gave buttons. */
  readonly #withButtons: number[] = []
  #toldOfStale = false
  /** The last tasks that landed, newest first. */
  #landed: string[] = []

  constructor(private readonly options: Options) {
    const {client, outbox, project, remote} = options
    this.#refs = new TaskRefs(project)
    this.#commands = new PhoneCommands(remote, this.#refs, () => ['log', ...this.#log].join('\n'))
    this.#progress = new ProgressMessage(client, outbox, async () =>
      this.#text('📊', [statusLines(await remote.status()).join('\n'), ...this.#landed].join('\n\n')),
    )
    this.poller = new Poller(client.api, {
      onUpdate: (update, staleBefore) => this.#onUpdate(update, staleBefore),
      onGivenUp: (error) => {
        const text = `${client.explain(error).message} This run takes no more commands from Telegram, and still sends alerts. To steer two runs at once, give each its own bot.`
        options.warn(text)
        this.#say(text)
      },
    })
  }

  onEvent(event: RunEvent): void {
    const line = logLine(event)
    if (line?.trim()) this.#log.push(oneLine(cut(this.options.client.redact(line), 200)))
    if (this.#log.length > logLength) this.#log.shift()
    if (event.type === 'task-done') {
      const lines = [`Landed: ${brief(event.title)}`, ...accountLines(event, 200)]
      this.#landed = [lines.join('\n'), ...this.#landed].slice(0, landedShown)
    }
    // What comes too late for this run stays with Telegram for the next.
    if (event.type === 'run-ended') this.poller.stop()
    if (event.type === 'run-started' || event.type === 'run-ended') this.#progress.refresh()
    else if (event.type !== 'agent-output') this.#progress.refreshSoon()
  }

  /** Gives the alert of a task that was set aside its buttons, and the ref by which a reply finds the task. */
  actionable(alert: Message, event: SetAsideEvent): Message {
    const ref = this.#refs.issue(event.taskId)
    const isQuestion = event.type === 'task-blocked' && event.isQuestion
    const ending = isQuestion ? `\nOr reply to this message.\n${refLine(ref)}` : `\n${refLine(ref)}`
    const buttons = [
      {text: 'Retry', callback_data: `retry:${ref}`},
      {text: 'Skip', callback_data: `skip:${ref}`},
    ]
    const message = {text: cut(alert.text, longestMessage - ending.length) + ending, rings: alert.rings, buttons}
    return {
      ...alert,
      deliver: async (signal) => this.#withButtons.push(await this.options.client.send(message, signal)),
    }
  }

  /** Telegram keeps a press for only minutes, so one that no run hears would be lost without a word. */
  async removeButtons(): Promise<void> {
    const signal = AbortSignal.timeout(removalMs)
    await Promise.allSettled(this.#withButtons.map((id) => this.options.client.removeButtons(id, signal)))
  }

  async #onUpdate(update: unknown, staleBefore: number): Promise<void> {
    const input = fromUser(update, this.options.client, this.options.allowedUsers)
    if (input?.kind === 'pressed') await this.#onPressed(input)
    else if (input) await this.#onWritten(input, input.sentAt < staleBefore)
  }

  async #onPressed({queryId, data}: Pressed): Promise<void> {
    const {client, outbox} = this.options
    // Ends the button's spinner. Telegram refuses this for a press that is no longer recent.
    const deliver = (signal: AbortSignal): Promise<unknown> =>
      client.api.answerCallbackQuery({callback_query_id: queryId}, signal).catch(() => {})
    outbox.add({text: '', rings: false, deliver})
    await this.#reply(this.#commands.press(data))
  }

  async #onWritten({text, repliesTo}: Written, isStale: boolean): Promise<void> {
    const {client} = this.options
    const words = client.redact(text).trim()
    const [, name, addressee, rest = ''] = words.match(/^\/(\w+)(?:@(\w+))?(?:\s+(.*))?$/s) ?? []
    const ref = refIn(repliesTo ?? '')
    // An answer may look like a command, as "/tmp is fine" does.
    if (ref && !(name && isCommand(name.toLowerCase()))) return this.#reply(this.#commands.answer(ref, words))
    if (addressee && addressee.toLowerCase() !== (await client.username(this.poller.stopped)).toLowerCase()) return
    if (!name) {
      const isForUs = repliesTo !== undefined || !client.chatId.startsWith('-')
      if (isForUs && !isStale) this.#say('Nothing was done. To answer a question, reply to its message. See /help.')
    } else if (!isStale) await this.#reply(this.#commands.command(name.toLowerCase(), rest))
    else if (name !== 'start' && !this.#toldOfStale) {
      this.#toldOfStale = true
      this.#say('Commands from before this run were dropped.')
    }
  }

  async #reply(reply: Promise<string>): Promise<void> {
    try {
      this.#say(await reply)
    } catch (error) {
      this.#say(error instanceof Problem ? `${error.message}\n${error.nextStep}` : messageOf(error))
    }
  }

  #say(text: string): void {
    this.options.outbox.add({text: this.#text('💬', text), rings: false})
  }

  #text(icon: string, text: string): string {
    return headed(icon, this.options.projectName, this.options.client.redact(text))
  }
}
