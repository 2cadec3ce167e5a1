import {writeHomeFile} from '../home-file.js'
import {chatCompletionsModel} from '../models/chat-completions.js'

export const model = chatCompletionsModel((command) => ({name: 'Execute', input: {command, summary: 'Do the work'}}))
export const flags = ['--model', 'custom:scripted']

export function connect(url) {
  const settings = {
    customModels: [{model: 'scripted', baseUrl: `${url}/v1`, apiKey: 'dummy', provider: 'generic-chat-completion-api'}],
  }
  writeHomeFile('.factory/settings.json', JSON.stringify(settings))
  // Before a resume it asks its maker's service for the session, and takes its own copy if the answer is 404.
  return {FACTORY_DROID_AUTO_UPDATE_ENABLED: 'false', FACTORY_OTEL_ENABLED: 'false', FACTORY_API_BASE_URL: url}
}
