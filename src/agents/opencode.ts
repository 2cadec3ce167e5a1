import * as z from 'zod'
import {type Agent, type AgentEvent, when} from './agent'
import {failed, jsonLines, maybe, on, tokens, typed, used} from './json-lines'

const text = typed('text', {
  part: z.object({text: z.string(), messageID: maybe(z.string()), synthetic: maybe(z.boolean())}),
})
const tool = typed('tool_use', {
  part: z.object({tool: z.string(), state: z.object({input: z.unknown(), error: maybe(z.string())})}),
})
const stepFinish = typed('step_finish', {
  part: z.object({
    messageID: maybe(z.string()),
    reason: maybe(z.string()),
    cost: maybe(z.number()),
    tokens: maybe(
      z.object({
        input: tokens,
        output: tokens,
        reasoning: tokens,
        cache: maybe(z.object({read: tokens, write: tokens})),
      }),
    ),
  }),
})
const v1Error = typed('error', {
  error: z.object({
    name: z.string(),
    data: z.object({
      message: z.string(),
      statusCode: maybe(z.number()),
      responseHeaders: maybe(z.object({'retry-after': z.string().regex(/^\d+$/)})),
    }),
  }),
})
const v2Error = typed('error', {error: z.object({message: z.string(), status: maybe(z.number())})})

export const opencode: Agent = {
  id: 'opencode',
  name: 'OpenCode',
  binary: 'opencode',
  install: 'npm install -g --allow-scripts=@opencode/cli @opencode/cli',
  login: 'opencode auth login',
  reportsCost: true,
  needsVersion: true,
  state: (env, home) => [
    {path: `${env.XDG_DATA_HOME || `${home}/.local/share`}/opencode`, settings: ['bin/']},
    {path: `${env.XDG_STATE_HOME || `${home}/.local/state`}/opencode`},
    {path: `${env.XDG_CACHE_HOME || `${home}/.cache`}/opencode`},
    {path: `${env.XDG_CONFIG_HOME || `${home}/.config`}/opencode`, settings: ['./']},
  ],
  launch({model, version = '1', allowAll, plugins, extraArgs}) {
    const isV2 = Number.parseInt(version, 10) >= 2
    return {
      args: [
        ...['run', '--format', 'json'],
        ...when(allowAll, '--auto'),
        // Otherwise v2 hands the work to a shared service, which outlives it.
        ...when(isV2, '--standalone'),
        ...when(!isV2 && !plugins, '--pure'),
        ...when(model, '--model', model),
        ...extraArgs,
      ],
      env: {OPENCODE_DISABLE_AUTOUPDATE: '1'},
    }
  },
  decoder() {
    let message = {id: '' as string | undefined, text: ''}
    // After an overflow it prints a summary that looks like an answer, and may quote a marker.
    let summarising = false
    return jsonLines(
      on(text, ({part}) => {
        if (part.synthetic) return [{kind: 'text', text: ''}]
        message = {
          id: part.messageID,
          text: message.id === part.messageID ? `${message.text.slice(-1e6)}\n${part.text}` : part.text,
        }
        return summarising ? [] : [{kind: 'text', text: part.text}]
      }),
      on(tool, ({part: {tool: name, state}}) => [
        {kind: 'tool', name, input: state.input},
        ...(/rejected permission/.test(state.error ?? '') ? [{kind: 'denied', tool: name} as const] : []),
      ]),
      on(stepFinish, ({part: {messageID, reason, cost, tokens: t}}) => {
        const events: AgentEvent[] = t
          ? [used(t.input + (t.cache?.write ?? 0), t.cache?.read ?? 0, t.output + t.reasoning, cost)]
          : []
        if (reason === 'stop' && !summarising)
          events.push({kind: 'final', text: message.id === messageID ? message.text : ''})
        summarising = false
        return events
      }),
      on(v1Error, ({error: {name, data}}) => {
        summarising = name === 'ContextOverflowError'
        const wait = data.responseHeaders ? ` Retry after ${data.responseHeaders['retry-after']}s.` : ''
        // All that v1 says of a model that is not in its config.
        const kind = name === 'UnknownError' && data.message.startsWith('Unexpected server error') ? 'model' : undefined
        return [failed(data.message + wait, {status: data.statusCode, kind: summarising ? 'context' : kind})]
      }),
      on(v2Error, ({error}) => [failed(error.message, {status: error.status})]),
    )
  },
}
