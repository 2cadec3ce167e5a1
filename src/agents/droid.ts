import * as z from 'zod'
import {type Agent, type AgentEvent, when} from './agent'
import {end, failed, jsonLines, maybe, on, tokens, typed, used} from './json-lines'
import {idAt} from './session-id'

const completion = typed('completion', {
  finalText: z.string().catch(''),
  usage: maybe(
    z.object({
      input_tokens: tokens,
      output_tokens: tokens,
      cache_read_input_tokens: tokens,
      cache_creation_input_tokens: tokens,
    }),
  ),
})

export const droid: Agent = {
  id: 'droid',
  name: 'Droid',
  binary: 'droid',
  install: 'npm install -g --allow-scripts=droid droid',
  login: 'droid',
  leavesOut: 'attempts that end in an error, and perhaps subagents',
  state: (_env, home) => [
    {
      path: `${home}/.factory`,
      settings: [
        ...['settings.json', 'settings.local.json', 'mcp.json', 'hooks.json', 'AGENTS.md'],
        ...['commands/', 'droids/', 'hooks/', 'plugins/', 'skills/'],
      ],
      unshared: ['bin/'],
    },
  ],
  sessions: {idIn: idAt('session_id'), openArgs: (id) => ['--resume', id], canResume: true, reportsTotals: true},
  launch: ({model, allowAll, resume, extraArgs}) => ({
    args: [
      'exec',
      '--output-format',
      'stream-json',
      ...when(allowAll, '--skip-permissions-unsafe'),
      ...when(model, '--model', model),
      ...when(resume, '--session-id', resume),
      ...extraArgs,
    ],
    env: {FACTORY_DROID_AUTO_UPDATE_ENABLED: 'false'},
  }),
  decoder() {
    let lastTool = ''
    let lastText = ''
    let loopFailed = false
    return jsonLines(
      on(typed('message', {role: z.literal('assistant'), text: z.string()}), ({text}) => {
        lastText = text
        return [{kind: 'text', text}]
      }),
      on(typed('tool_call', {toolName: z.string(), parameters: z.unknown()}), ({toolName, parameters}) => {
        lastTool = toolName
        return [{kind: 'tool', name: toolName, input: parameters}]
      }),
      on(typed('error', {source: maybe(z.string()), message: z.string()}), ({source, message}): AgentEvent[] => {
        // The closing `cli` error only says that it failed, or repeats the model's last words.
        if (source === 'cli' && loopFailed) return [end]
        loopFailed = source !== 'cli'
        const error = failed(message, {kind: message === lastText ? 'other' : undefined})
        return /insufficient permission/.test(message) ? [{kind: 'denied', tool: lastTool}, error] : [error]
      }),
      on(completion, ({finalText, usage: u}) => [
        ...(u
          ? [used(u.input_tokens + u.cache_creation_input_tokens, u.cache_read_input_tokens, u.output_tokens)]
          : []),
        {kind: 'final', text: finalText},
        end,
      ]),
    )
  },
}
