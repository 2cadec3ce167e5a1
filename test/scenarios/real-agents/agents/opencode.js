import {chatCompletionsModel} from '../models/chat-completions.js'

export const model = chatCompletionsModel((command) => ({name: 'bash', input: {command}}))
export const flags = ['--model', 'local/scripted']

export function connect(url) {
  const local = {
    npm: '@ai-sdk/openai-compatible',
    options: {baseURL: `${url}/v1`, apiKey: 'dummy'},
    models: {scripted: {limit: {context: 1_000_000, output: 8000}}},
  }
  return {
    OPENCODE_CONFIG_CONTENT: JSON.stringify({provider: {local}}),
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
  }
}
