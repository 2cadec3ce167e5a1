import {writeHomeFile} from '../home-file.js'
import {chatCompletionsModel} from '../models/chat-completions.js'

export const model = chatCompletionsModel((command) => ({
  name: 'run_shell_command',
  input: {command, is_background: false},
}))
export const flags = ['--model', 'scripted']

export function connect(url) {
  const settings = {
    privacy: {usageStatisticsEnabled: false},
    general: {enableAutoUpdate: false},
  }
  writeHomeFile('.qwen/settings.json', JSON.stringify(settings))
  return {OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: 'dummy', OPENAI_MODEL: 'scripted'}
}
