import {writeHomeFile} from '../home-file.js'
import {chatCompletionsModel} from '../models/chat-completions.js'

export const model = chatCompletionsModel((command) => ({name: 'Execute', input: {command, summary: 'Do the work'}}))
export const flags = ['--model', 'custom:scripted']

export function connect(url) {
  const settings = {
    customModels: [{model: 'scripted', baseUrl: `${url}/v1`, apiKey: 'dummy', provider: 'generic-chat-completion-api'}],
  }
  writeHomeFile('.factory/settings.json', JSON.stringify(settings))
  return {FACTORY_DROID_AUTO_UPDATE_ENABLED: 'false'}
}
