import * as z from 'zod'
import {type Agent, type AgentEvent, when} from './agent'
import {failed, jsonLines, maybe, on, typed} from './json-lines'
import {OpenCodeSessions, spending} from './opencode-usage'
import {idAt} from './session-id'

const text = typed('text', {
  part: z.object({text: z.string(), messageID: maybe(z.string()), synthetic: maybe(z.boolean())}),
})
const tool = typed('tool_use', {
  part: z.object({tool: z.string(), state: z.object({input: z.unknown(), error: maybe(z.string())})}),
})
const stepFinish = typed('step_finish', {
  part: spending.extend({messageID: maybe(z.string()), reason: maybe(z.string())}),
})
const v1Error = typed('error', {
  error: z.object({
    name: z.string(),
    data: z.object({
      message: maybe(z.string()),
      statusCode: maybe(z.number()),
      responseHeaders: maybe(z.object({'retry-after': z.string().regex(/^\d+$/)})),
    }),
  }),
})
const v2Error = typed('error', {error: z.object({message: z.string(), status: maybe(z.number())})})

const noUpdate = {OPENCODE_DISABLE_AUTOUPDATE: '1'}
const isV2 = (version = '1'): boolean => Number.parseInt(version, 10) >= 2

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
  sessions: {idIn: idAt('sessionID'), openArgs: (id) => ['--session', id], canResume: true},
  launch: ({model, version, allowAll, plugins, resume, extraArgs}) => ({
    args: [
      ...['run', '--format', 'json'],
      ...when(allowAll, '--auto'),
      // Otherwise v2 hands the work to a shared service, which outlives it.
      ...when(isV2(version), '--standalone'),
      ...when(!isV2(version) && !plugins, '--pure'),
      ...when(model, '--model', model),
      ...when(resume, '--session', resume),
      ...extraArgs,
    ],
    env: noUpdate,
  }),
  exportSession: (id, version) => ({
    args: isV2(version) ? ['session', 'export', '--standalone', id] : ['export', '--pure', id],
    env: noUpdate,
  }),
  decoder(_prompt, counted) {
    const sessions = new OpenCodeSessions(counted)
    let message = {id: '' as string | undefined, text: ''}
    // After an overflow it prints a summary that looks like an answer, and may quote a marker.
    let summarising = false
    /** The last thing seen of a step that has neither finished nor failed. */
    let openStep: 'start' | 'text' | 'tool' | undefined
    const decode = jsonLines(
      on(typed('step_start', {}), () => {
        openStep = 'start'
        return []
      }),
      on(text, ({part}) => {
        if (part.synthetic) return [{kind: 'text', text: '', noVerdict: true}]
        openStep = 'text'
        message = {
          id: part.messageID,
          text: message.id === part.messageID ? `${message.text.slice(-1e6)}\n${part.text}` : part.text,
        }
        return summarising ? [] : [{kind: 'text', text: part.text}]
      }),
      on(tool, ({part: {tool: name, state}}) => {
        openStep = 'tool'
        return [
          {kind: 'tool', name, input: state.input},
          ...(/rejected permission/.test(state.error ?? '') ? [{kind: 'denied', tool: name} as const] : []),
        ]
      }),
      on(stepFinish, ({part}) => {
        const events = sessions.countStep(part)
        if (part.reason === 'stop' && !summarising)
          events.push({kind: 'final', text: message.id === part.messageID ? message.text : ''})
        summarising = false
        openStep = undefined
        return events
      }),
      on(v1Error, ({error: {name, data}}) => {
        openStep = undefined
        summarising = name === 'ContextOverflowError'
        const {message: said = name} = data
        const wait = data.responseHeaders ? ` Retry after ${data.responseHeaders['retry-after']}s.` : ''
        // All that v1 says of a model that is not in its config.
        const kind = name === 'UnknownError' && said.startsWith('Unexpected server error') ? 'model' : undefined
        return [failed(said + wait, {status: data.statusCode, kind: summarising ? 'context' : kind})]
      }),
      on(v2Error, ({error}) => {
        openStep = undefined
        return [failed(error.message, {status: error.status})]
      }),
    )
    const decodeLine = (line: string): AgentEvent[] => {
      sessions.noteIdsIn(line)
      return decode(line)
    }
    // It can exit before it has printed its last `step_finish`.
    const finish = (_usageFile?: string, exitCode?: number): AgentEvent[] => {
      if (openStep) sessions.noteBrokenStream()
      return openStep === 'text' && !summarising && exitCode === 0 ? [{kind: 'final', text: message.text}] : []
    }
    return Object.assign(decodeLine, {finish, sessions})
  },
}
