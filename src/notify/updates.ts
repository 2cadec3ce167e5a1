import * as z from 'zod'
import type {TelegramClient} from './telegram-client'

const userSchema = z.object({id: z.int(), is_bot: z.boolean()})
const messageSchema = z.object({
  message_id: z.int(),
  date: z.int(),
  chat: z.object({id: z.int(), type: z.string()}),
  from: userSchema.optional(),
  text: z.string().optional(),
  message_thread_id: z.int().optional(),
  forward_origin: z.unknown().optional(),
})
const updateSchema = z.object({
  message: messageSchema.extend({reply_to_message: messageSchema.optional()}).optional(),
  callback_query: z.object({id: z.string(), from: userSchema, data: z.string(), message: messageSchema}).optional(),
})

export interface Written {
  kind: 'written'
  text: string
  sentAt: number
  /** The text of the bot's own message that this replies to. */
  repliesTo?: string
}

export interface Pressed {
  kind: 'pressed'
  queryId: string
  data: string
}

/** What the user said, or undefined for anyone else. Whoever passes here can run code on this machine. */
export function fromUser(
  update: unknown,
  client: TelegramClient,
  allowedUsers: readonly number[],
): Written | Pressed | undefined {
  const counts = ({chat}: z.infer<typeof messageSchema>, from: z.infer<typeof userSchema> | undefined): boolean =>
    String(chat.id) === client.chatId &&
    from?.is_bot === false &&
    (chat.type === 'private' || allowedUsers.includes(from.id))

  const {message, callback_query: press} = updateSchema.safeParse(update).data ?? {}
  if (press && counts(press.message, press.from)) return {kind: 'pressed', queryId: press.id, data: press.data}
  // A forwarded message holds someone else's words.
  if (!message?.text || message.forward_origin || !counts(message, message.from)) return undefined
  if (client.threadId && message.message_thread_id !== client.threadId) return undefined
  const original = message.reply_to_message
  const repliesTo = original?.from?.id === client.botId ? original.text : undefined
  return {kind: 'written', text: message.text, sentAt: message.date * 1000, repliesTo}
}
