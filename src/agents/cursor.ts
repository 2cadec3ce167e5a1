import * as z from 'zod'
import {type Agent, type AgentEvent, when} from './agent'
import {claudeStream} from './claude-stream'
import {jsonLines, maybe, on, typed} from './json-lines'
import {idAt} from './session-id'

const call = z.object({args: z.unknown(), result: maybe(z.record(z.string(), z.unknown()))})
const toolCall = typed('tool_call', {subtype: z.string(), tool_call: z.record(z.string(), maybe(call))})

const decodeTool = jsonLines(
  on(toolCall, ({subtype, tool_call: calls}) =>
    Object.entries(calls).flatMap(([key, details]): AgentEvent[] => {
      const name = key.replace(/ToolCall$/, '')
      if (!details) return []
      if (subtype === 'started') return [{kind: 'tool', name, input: details.args}]
      return details.result?.rejected ? [{kind: 'denied', tool: name}] : []
    }),
  ),
)

export const cursor: Agent = {
  id: 'cursor',
  name: 'Cursor',
  binary: 'cursor-agent',
  sharedName: {binary: 'agent', helpSays: /\bCursor (?:Agent|CLI)\b/},
  install: 'curl -fsS https://cursor.com/install | bash',
  login: 'cursor-agent login',
  leavesOut: 'everything, in the releases that report no tokens',
  unverified: true,
  state: (env, home) => [
    {
      path: env.CURSOR_CONFIG_DIR || `${home}/.cursor`,
      settings: [
        'cli-config.json',
        'mcp.json',
        'hooks.json',
        'commands/',
        'extensions/',
        'hooks/',
        'plugins/',
        'rules/',
        'skills/',
      ],
    },
  ],
  sessions: {idIn: idAt('session_id'), openArgs: (id) => ['--resume', id]},
  launch: ({model, allowAll, extraArgs}) => ({
    args: [
      '--print',
      '--output-format',
      'stream-json',
      ...when(allowAll, '--force'),
      '--trust',
      ...when(model, '--model', model),
      ...extraArgs,
    ],
  }),
  decoder() {
    const decode = claudeStream({resultJoinsText: true})
    return (line) => [...decodeTool(line), ...decode(line)]
  },
}
