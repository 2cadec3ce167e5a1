import * as z from 'zod'
import {type Agent, type AgentEvent, when} from './agent'
import {escapeAtSigns} from './at-signs'
import {end, failed, jsonLines, maybe, on, tokens, typed, used} from './json-lines'
import {idAt} from './session-id'

const fragment = typed('message', {role: z.literal('assistant'), content: z.string()})
const toolUse = typed('tool_use', {tool_name: z.string(), parameters: z.unknown()})
const denial = typed('tool_result', {error: z.object({type: z.enum(['tool_not_registered', 'policy_violation'])})})
const result = typed('result', {
  status: z.string(),
  error: maybe(z.object({message: z.string()})),
  stats: maybe(z.object({input_tokens: tokens, cached: tokens, output_tokens: tokens, total_tokens: tokens})),
})
const remark = typed('error', {severity: maybe(z.string()), message: z.string()})
const longestMessage = 1_000_000

function spent(stats: NonNullable<z.infer<typeof result>['stats']>): AgentEvent {
  // Thinking is billed as output, and is in the total alone.
  const output = Math.max(stats.output_tokens, stats.total_tokens - stats.input_tokens)
  return used(stats.input_tokens - stats.cached, stats.cached, output)
}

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
  sessions: {idIn: idAt('session_id'), openArgs: (id) => ['--resume', id], canResume: true},
  launch: ({prompt, model, allowAll, plugins, resume, extraArgs}) => ({
    args: [
      ...['--output-format', 'stream-json', '--skip-trust'],
      ...when(allowAll, '--approval-mode', 'yolo'),
      ...when(!plugins, '--extensions', 'none'),
      ...when(model, '--model', model),
      ...when(resume, '--resume', resume),
      ...extraArgs,
    ],
    stdin: escapeAtSigns(prompt),
  }),
  decoder() {
    let text = ''
    let lastTool = ''
    let lastError: string | undefined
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
      // It also parts two messages, as when a hook sends the model back to work.
      on(remark, ({severity, message}) => {
        if (severity === 'error') lastError = message
        return flush()
      }),
      on(result, ({status, error, stats}) => {
        const ending: AgentEvent =
          status === 'success' ? {kind: 'final', text} : failed(error?.message ?? lastError ?? status)
        return [...flush(), ...(stats ? [spent(stats)] : []), ending, end]
      }),
    )
  },
}
