import {type Emit, type Listener, warning} from '../model/events'
import type {LoadedConfig} from '../project/config'

/** Each is loaded only if it is configured. */
export async function notifiers({config, projectName}: LoadedConfig, emit: Emit): Promise<Listener[]> {
  const {telegram} = config.notifications
  if (!(telegram.enabled && telegram.botToken && telegram.chatId)) return []
  const {telegramListener} = await import('../notify/telegram')
  return [telegramListener({config: telegram, projectName, warn: (text) => emit(warning(text))})]
}
