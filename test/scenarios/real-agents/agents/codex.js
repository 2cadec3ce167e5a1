import {writeHomeFile} from '../home-file.js'
import {responsesModel} from '../models/responses.js'

export const model = responsesModel((cmd) => ({name: 'exec_command', input: {cmd}}))

/** Codex ignores OPENAI_BASE_URL, so the model is a provider in its config. */
export function connect(url) {
  writeHomeFile(
    '.codex/config.toml',
    `model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false
# A login shell resets PATH, and would lose the test's node.
allow_login_shell = false
${process.env.CODEX_TEST_SETTING ?? ''}

[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
env_key = "OPENAI_API_KEY"
wire_api = "responses"
`,
  )
  return {OPENAI_API_KEY: 'dummy'}
}
