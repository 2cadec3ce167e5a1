import {type Agent, when} from './agent'
import {escapeAtSigns} from './at-signs'
import {claudeStream} from './claude-stream'
import {idAt} from './session-id'

export const qwen: Agent = {
  id: 'qwen',
  name: 'Qwen Code',
  binary: 'qwen',
  install: 'npm install -g --allow-scripts=@qwen-code/qwen-code @qwen-code/qwen-code',
  login: 'qwen',
  state: (env, home) => [
    {
      path: env.QWEN_HOME || `${home}/.qwen`,
      settings: [
        'settings.json',
        'trustedFolders.json',
        '.env',
        'QWEN.md',
        'agents/',
        'commands/',
        'extensions/',
        'skills/',
      ],
    },
  ],
  sessions: {idIn: idAt('session_id'), openArgs: (id) => ['--resume', id], canResume: true, reportsTotals: true},
  launch: ({prompt, model, allowAll, plugins, resume, extraArgs}) => ({
    args: [
      ...['--output-format', 'stream-json'],
      ...when(allowAll, '--approval-mode', 'yolo'),
      ...when(!plugins, '--extensions', 'none'),
      ...when(model, '--model', model),
      ...when(resume, '--resume', resume),
      ...extraArgs,
    ],
    env: {QWEN_CODE_SUPPRESS_YOLO_WARNING: '1'},
    stdin: escapeAtSigns(prompt),
  }),
  decoder: () => claudeStream({inputIncludesCache: true, errorsAsAnswers: true}),
}
