import {type Agent, when} from './agent'
import {claudeStream} from './claude-stream'
import {end, failed} from './json-lines'
import {idAt} from './session-id'

export const amp: Agent = {
  id: 'amp',
  name: 'Amp',
  binary: 'amp',
  install: 'npm install -g --allow-scripts=@ampcode/cli @ampcode/cli',
  login: 'amp login',
  unverified: true,
  state: (env, home) => [{path: `${env.XDG_DATA_HOME || `${home}/.local/share`}/amp`}],
  sessions: {idIn: idAt('session_id'), openArgs: (id) => ['threads', 'continue', id]},
  // It has no approval flag: tools run unless its own settings say otherwise. Its mode picks the model.
  launch: ({model, extraArgs}) => ({
    args: ['--stream-json', '--no-ide', ...when(model, '--mode', model), ...extraArgs, '--execute'],
    env: {AMP_SKIP_UPDATE_CHECK: '1'},
  }),
  decoder() {
    const decode = claudeStream({usagePerMessage: true})
    // With no key it says this, and then waits for a login for ever.
    return (line) => (line.startsWith('No API key found') ? [failed(line, {kind: 'login'}), end] : decode(line))
  },
}
