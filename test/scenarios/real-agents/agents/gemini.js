import {writeHomeFile} from '../home-file.js'
import {geminiModel} from '../models/gemini.js'

export const model = geminiModel((command) => ({name: 'run_shell_command', args: {command}}))

export function connect(url) {
  const settings = {
    // With a base URL set, it refuses to start unless the kind of login is named.
    security: {auth: {selectedType: 'gemini-api-key'}},
    privacy: {usageStatisticsEnabled: false},
    general: {enableAutoUpdate: false, maxAttempts: 1},
    // With no model named, it first asks another model which one to use.
    model: {name: 'gemini-2.5-pro'},
  }
  writeHomeFile('.gemini/settings.json', JSON.stringify(settings))
  return {GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: 'dummy'}
}
