import {anthropicModel} from '../models/anthropic.js'

export const model = anthropicModel((command) => ({name: 'Bash', input: {command}}))

/** The variables that point the program at `url` and keep it from calling anywhere else. */
export function connect(url, isSubscriber) {
  return {
    ANTHROPIC_BASE_URL: url,
    [isSubscriber ? 'CLAUDE_CODE_OAUTH_TOKEN' : 'ANTHROPIC_API_KEY']: 'dummy',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_MAX_RETRIES: '1',
  }
}
