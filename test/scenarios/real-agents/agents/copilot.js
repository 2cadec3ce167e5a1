import {chatCompletionsModel} from '../models/chat-completions.js'

export const model = chatCompletionsModel((command) => ({name: 'bash', input: {command, description: 'Do the work'}}))
export const flags = ['--model', 'scripted']

export function connect(url) {
  return {COPILOT_PROVIDER_BASE_URL: `${url}/v1`, COPILOT_PROVIDER_API_KEY: 'dummy', COPILOT_OFFLINE: 'true'}
}
