import {writeHomeFile} from '../home-file.js'
import {chatCompletionsModel} from '../models/chat-completions.js'

export const model = chatCompletionsModel((command) => ({name: 'bash', input: {command}}))
export const flags = ['--model', 'local/scripted']

export function connect(url) {
  const models = [{id: 'scripted', contextWindow: 1_000_000}]
  const settings = {
    providers: {local: {baseUrl: `${url}/v1`, api: 'openai-completions', apiKey: 'dummy', models}},
  }
  writeHomeFile('.pi/agent/models.json', JSON.stringify(settings))
  return {PI_OFFLINE: '1', PI_TELEMETRY: '0'}
}
