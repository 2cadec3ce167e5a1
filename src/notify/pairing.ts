import {randomBytes} from 'node:crypto'
import {longPoll} from 'node-telegram-bot-api'
import * as z from 'zod'
import type {TelegramClient} from './telegram-client'

const updateSchema = z.object({
  message: z.object({
    text: z.string(),
    chat: z.object({id: z.int()}),
    from: z.object({id: z.int(), is_bot: z.boolean()}).optional(),
    is_topic_message: z.boolean().optional(),
    message_thread_id: z.int().optional(),
  }),
})

export interface Invitation {
  /** Anyone can write to a bot. Only the user has seen this. */
  code: string
  privateLink: string
  groupLink: string
  /** What the links send, for typing into a topic. */
  command: string
}

export interface PairedChat {
  chatId: string
  threadId?: number
  /** Who accepted, unless it was in a group's name. */
  userId?: number
}

export async function invite(client: TelegramClient): Promise<Invitation> {
  const username = await client.username()
  const code = randomBytes(8).toString('hex')
  return {
    code,
    privateLink: `https://t.me/${username}?start=${code}`,
    groupLink: `https://t.me/${username}?startgroup=${code}`,
    command: `/start@${username} ${code}`,
  }
}

/** The chat in which the invitation is accepted, or undefined once `signal` aborts. */
export async function awaitChat(
  client: TelegramClient,
  {code}: Invitation,
  signal: AbortSignal,
): Promise<PairedChat | undefined> {
  for await (const update of longPoll(client.api, {timeout: 25, allowedUpdates: ['message']}, signal)) {
    const message = updateSchema.safeParse(update).data?.message
    if (!message?.text.split(/\s+/).includes(code)) continue
    return {
      chatId: String(message.chat.id),
      threadId: message.is_topic_message ? message.message_thread_id : undefined,
      userId: message.from?.is_bot ? undefined : message.from?.id,
    }
  }
  return undefined
}
