import * as z from 'zod'
import {type Agent, type AgentEvent, when} from './agent'
import {end, failed, jsonLines, maybe, on, tokens, typed, used} from './json-lines'
import {idAt} from './session-id'

const message = typed('assistant.message', {
  data: z.object({content: z.string(), toolRequests: maybe(z.array(z.unknown())), parentToolCallId: maybe(z.string())}),
})
const toolStart = typed('tool.execution_start', {data: z.object({toolName: z.string(), arguments: z.unknown()})})
const denial = typed('tool.execution_complete', {data: z.object({error: z.object({code: z.literal('denied')})})})
const error = typed('session.error', {data: z.object({message: z.string(), statusCode: maybe(z.number())})})
const usageFile = z.object({
  modelMetrics: z.record(
    z.string(),
    z.object({usage: z.object({inputTokens: tokens, outputTokens: tokens, cacheReadTokens: tokens})}),
  ),
})

const decodeUsage = jsonLines(
  on(usageFile, ({modelMetrics}) =>
    Object.values(modelMetrics).map(({usage: u}) =>
      used(u.inputTokens - u.cacheReadTokens, u.cacheReadTokens, u.outputTokens),
    ),
  ),
)

export const copilot: Agent = {
  id: 'copilot',
  name: 'GitHub Copilot CLI',
  binary: 'copilot',
  install: 'npm install -g --allow-scripts=@github/copilot @github/copilot',
  login: 'copilot login',
  state: (env, home) => [
    {
      path: env.COPILOT_HOME || `${home}/.copilot`,
      settings: [
        ...['config.json', 'settings.json', 'mcp-config.json', 'lsp-config.json', 'copilot-instructions.md'],
        ...['agents/', 'extensions/', 'hooks/', 'installed-plugins/', 'instructions/', 'pkg/', 'skills/'],
      ],
    },
  ],
  sessions: {
    idIn: idAt('sessionId', 'result'),
    openArgs: (id) => ['--resume', id],
    canResume: true,
    reportsTotals: true,
  },
  launch: ({model, allowAll, usageFile, resume, extraArgs}) => ({
    args: [
      ...['--output-format', 'json', '--no-ask-user', '--no-auto-update', '--usage-output-file', usageFile],
      ...when(allowAll, '--allow-all'),
      ...when(model, '--model', model),
      ...when(resume, '--resume', resume),
      ...extraArgs,
    ],
  }),
  decoder() {
    let lastTool = ''
    const decode = jsonLines(
      on(message, ({data: {content: text, toolRequests, parentToolCallId}}): AgentEvent[] =>
        toolRequests?.length || parentToolCallId
          ? [{kind: 'text', text, noVerdict: true}]
          : [
              {kind: 'text', text},
              {kind: 'final', text},
            ],
      ),
      on(toolStart, ({data}) => {
        lastTool = data.toolName
        return [{kind: 'tool', name: data.toolName, input: data.arguments}]
      }),
      on(denial, () => [{kind: 'denied', tool: lastTool}]),
      on(error, ({data}) => [failed(data.message, {status: data.statusCode})]),
      on(typed('result', {}), () => [end]),
    )
    return Object.assign(decode, {finish: (text = '') => decodeUsage(text)})
  },
}
