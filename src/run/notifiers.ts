import type {RunContext} from '../attempt/run-context'
import {type Listener, warning} from '../model/events'
import type {Remote} from '../views/remote'

/** Each is loaded only if it is configured. */
export async function notifiers(run: RunContext, remote: Remote): Promise<Listener[]> {
  const {config, project, projectName, emit} = run
  const {telegram, desktop} = config.notifications
  const listeners: Listener[] = []
  if (telegram.enabled && telegram.botToken && telegram.chatId) {
    const {telegramListener} = await import('../notify/telegram')
    // Reading uses updates up, so a plan leaves them to the build, which can act on the answers among them.
    const steering = telegram.commands && run.mode !== 'plan' ? {project, remote} : undefined
    listeners.push(telegramListener({config: telegram, projectName, steering, warn: (text) => emit(warning(text))}))
  }
  if (desktop) listeners.push((await import('../notify/desktop')).desktopListener(run))
  if (Object.values(config.hooks).some(Boolean)) listeners.push((await import('../notify/hooks')).hookListener(run))
  return listeners
}
