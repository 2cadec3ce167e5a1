import * as z from 'zod'
import {type Agent, type AgentEvent, when} from './agent'
import {end, failed, jsonLines, maybe, on, tokens, typed, used} from './json-lines'

const fragment = typed('message', {role: z.literal('assistant'), content: z.string()})
const toolUse = typed('tool_use', {tool_name: z.string(), parameters: z.unknown()})
const denial = typed('tool_result', {error: z.object({type: z.enum(['tool_not_registered', 'policy_violation'])})})
const result = typed('result', {
  status: z.string(),
  error: maybe(z.object({message: z.string()})),
  stats: maybe(z.object({input_tokens: tokens, cached: tokens, output_tokens: tokens})),
})
const longestMessage = 1_000_000

export const gemini: Agent = {
  id: 'gemini',
  name: 'Gemini CLI',
  binary: 'gemini',
  install: 'npm install -g --allow-scripts=@google/gemini-cli @google/gemini-cli',
  login: 'gemini',
  state: (env, home) => [
    {
      path: `${env.GEMINI_CLI_HOME || home}/.gemini`,
      settings: [
        'settings.json',
        'trustedFolders.json',
        '.env',
        'GEMINI.md',
        'agents/',
        'commands/',
        'extensions/',
        'policies/',
        'skills/',
      ],
    },
  ],
  // Its list of allowed variables is read only from the user's settings, the project's, or a file that root owns.
  filteredShell: (env) => (env.GITHUB_SHA || env.SURFACE === 'Github' ? 'bash' : undefined),
  launch: ({model, allowAll, plugins, extraArgs}) => ({
    args: [
      ...['--output-format', 'stream-json', '--skip-trust'],
      ...when(allowAll, '--approval-mode', 'yolo'),
      ...when(!plugins, '--extensions', 'none'),
      ...when(model, '--model', model),
      ...extraArgs,
    ],
  }),
  decoder() {
    let text = ''
    let lastTool = ''
    const flush = (): AgentEvent[] => {
      const events: AgentEvent[] = text ? [{kind: 'text', text}] : []
      text = ''
      return events
    }
    return jsonLines(
      on(fragment, ({content}) => {
        text = (text.length > 2 * longestMessage ? text.slice(-longestMessage) : text) + content
        return []
      }),
      on(toolUse, ({tool_name: name, parameters}) => {
        lastTool = name
        return [...flush(), {kind: 'tool', name, input: parameters}]
      }),
      on(denial, () => [{kind: 'denied', tool: lastTool}]),
      on(result, ({status, error, stats}) => {
        const ending: AgentEvent = status === 'success' ? {kind: 'final', text} : failed(error?.message ?? status)
        const usage = stats ? [used(stats.input_tokens - stats.cached, stats.cached, stats.output_tokens)] : []
        return [...flush(), ...usage, ending, end]
      }),
    )
  },
}
