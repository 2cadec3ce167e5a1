import type {TelegramConfig} from '../model/config'
import type {Listener, Mode} from '../model/events'
import {redactDeep} from '../model/text'
import {alertFor} from './alerts'
import {Outbox} from './outbox'
import {TelegramClient} from './telegram-client'

interface Options {
  config: TelegramConfig
  projectName: string
  /** Called once at most. */
  warn: (text: string) => void
}

export function telegramListener({config, projectName, warn}: Options): Listener {
  const client = new TelegramClient(config)
  let mode: Mode = 'build'
  let warned = false
  const outbox = new Outbox(
    (alert, signal) => client.send(alert, signal),
    (error) => {
      if (warned) return
      warned = true
      const {message, nextStep} = client.explain(error)
      warn(`${message} Some alerts may not arrive. ${nextStep}`)
    },
  )
  return {
    onEvent(event): void {
      if (event.type === 'agent-output') return
      if (event.type === 'run-started') mode = event.mode
      // Redacted first, because a cut could leave half a token that no longer matches.
      const alert = alertFor(redactDeep(event, client.redact), {projectName, mode})
      if (alert && (config.events?.includes(alert.kind) ?? true)) outbox.add(alert)
    },
    close: () => outbox.close(),
  }
}
