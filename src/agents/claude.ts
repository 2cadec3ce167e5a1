import {type Agent, when} from './agent'
import {claudeStream} from './claude-stream'

export const claude: Agent = {
  id: 'claude',
  name: 'Claude Code',
  binary: 'claude',
  install: 'npm install -g --allow-scripts=@anthropic-ai/claude-code @anthropic-ai/claude-code',
  login: 'claude auth login',
  billing: 'https://console.anthropic.com/settings/billing',
  billedKey: 'ANTHROPIC_API_KEY',
  reportsCost: true,
  state: (env, home) => [
    {
      path: env.CLAUDE_CONFIG_DIR || `${home}/.claude`,
      settings: [
        ...['settings.json', 'settings.local.json', 'CLAUDE.md'],
        ...['agents/', 'commands/', 'hooks/', 'local/', 'plugins/', 'rules/', 'skills/'],
        ...when(env.CLAUDE_CONFIG_DIR, '.claude.json'),
      ],
      unshared: ['session-env/', 'shell-snapshots/'],
    },
  ],
  launch: ({model, allowAll, plugins, extraArgs}) => ({
    args: [
      ...['-p', '--output-format', 'stream-json', '--verbose'],
      ...when(allowAll, '--dangerously-skip-permissions'),
      ...when(!plugins, '--safe-mode'),
      ...when(model, '--model', model),
      ...extraArgs,
    ],
    // Otherwise it may give its verdict while its tests still run. Monitors and timers remain.
    env: {CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1'},
  }),
  decoder: () => claudeStream(),
}
