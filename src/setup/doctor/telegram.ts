import {cli} from '../../model/text'
import {TelegramClient} from '../../notify/telegram-client'
import {configIsBroken, type DoctorContext, fromError, ok, type Result, skipped, warning} from './check'

/** Sends no message. Nothing here is an error, since a run goes on without its alerts. */
export async function checkTelegram({config, loaded, processLimits}: DoctorContext): Promise<Result[]> {
  if (!loaded) return [configIsBroken]
  const {telegram} = config.notifications
  const {enabled, botToken, chatId} = telegram
  const setUp = `Run \`${cli} notify setup\`.`
  if (!enabled) return [skipped('notifications.telegram.enabled is false')]
  if (!botToken && !chatId) return [{level: 'skipped', message: 'Not set up, so runs send no alerts.', fix: setUp}]
  if (!botToken || !chatId)
    return [warning(`There is no ${botToken ? 'chat id' : 'bot token'}, so runs send no alerts.`, setUp)]
  const client = new TelegramClient(telegram)
  try {
    const bot = await client.api.getMe(processLimits.stop)
    await client.api.getChat({chat_id: chatId}, processLimits.stop)
    return [ok(`@${bot.username} knows chat ${chatId}. \`${cli} notify test\` sends a message.`)]
  } catch (error) {
    return [fromError(client.explain(error), 'warning')]
  }
}
