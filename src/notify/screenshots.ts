import {basename} from 'node:path'
import {TelegramApiError} from 'node-telegram-bot-api'
import type {EventOf} from '../model/events'
import {cli, cut, oneLine} from '../model/text'
import {readImage} from '../project/artifacts'
import {headed, type Message} from './alerts'
import type {TelegramClient} from './telegram-client'

/** Alerts queue behind uploads. The report has all the images. */
const mostPerAttempt = 4

export function screenshots(event: EventOf<'attempt-ended'>, projectName: string, client: TelegramClient): Message[] {
  return (event.artifacts ?? []).slice(0, mostPerAttempt).map((path) => {
    const text = headed('🖼', projectName, `${cut(oneLine(event.title), 200)}\n${oneLine(basename(path))}`)
    const deliver = async (signal: AbortSignal): Promise<void> => {
      const image = readImage(path)
      if (!image) return
      try {
        await client.sendPhoto(image, text, signal)
      } catch (error) {
        if (!(error instanceof TelegramApiError && [400, 413].includes(error.errorCode))) throw error
        await client.send({text: `${text}\nTelegram did not take this image. See ${cli} report`, rings: false}, signal)
      }
    }
    return {text, rings: false, deliver}
  })
}
