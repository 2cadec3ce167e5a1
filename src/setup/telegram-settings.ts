import {isDeepStrictEqual} from 'node:util'
import {loadConfig} from '../project/config'
import {editConfig, editLocalConfig, ownerOnly} from '../project/config-edit'
import {type Project, pathOf, userConfigFile} from '../project/locate'

export interface TelegramAnswers {
  /** Missing where the user keeps the current one, which then stays where it is. */
  botToken?: string
  chatId: string
  threadId?: number
  commands: boolean
  allowedUsers?: number[]
}

function settingsIn(answers: TelegramAnswers): [string, unknown][] {
  return Object.entries({enabled: true, ...answers}).filter(([, value]) => value !== undefined)
}

/** Saves to the project's private file, or without a project to the user's own. Returns the file. */
export function saveTelegram(answers: TelegramAnswers, project: Project | undefined): string {
  const changes = Object.fromEntries(
    settingsIn(answers).map(([key, value]) => [`notifications.telegram.${key}`, value]),
  )
  if (project) editLocalConfig(project, changes)
  else editConfig(userConfigFile(), changes, ownerOnly)
  return project ? pathOf(project, 'localConfig') : userConfigFile()
}

/** Warns where a layer above the saved one says something else. */
export function overrideWarnings(answers: TelegramAnswers, project: Project | undefined): string[] {
  const inForce: Record<string, unknown> = loadConfig(project).config.notifications.telegram
  const keys = settingsIn(answers).flatMap(([key, value]) => (isDeepStrictEqual(value, inForce[key]) ? [] : key))
  if (keys.length === 0) return []
  return [`Here, a RALPH_TELEGRAM_ variable or the project's config overrides what was saved: ${keys.join(', ')}.`]
}
