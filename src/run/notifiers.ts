import type {RunContext} from '../attempt/run-context'
import {type Listener, warning} from '../model/events'
import type {Remote} from '../views/remote'

/** Each is loaded only if it is configured. */
export async function notifiers({config, projectName, emit}: RunContext, _remote: Remote): Promise<Listener[]> {
  const {telegram} = config.notifications
  if (!(telegram.enabled && telegram.botToken && telegram.chatId)) return []
  const {telegramListener} = await import('../notify/telegram')
  return [telegramListener({config: telegram, projectName, warn: (text) => emit(warning(text))})]
}
