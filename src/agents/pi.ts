import * as z from 'zod'
import {type Agent, type AgentEvent, when} from './agent'
import {end, failed, jsonLines, maybe, on, tokens, typed, used} from './json-lines'
import {idAt} from './session-id'

const answer = typed('message_end', {
  message: z.object({
    role: z.literal('assistant'),
    content: z.array(maybe(typed('text', {text: z.string()}))),
    stopReason: maybe(z.string()),
    errorMessage: maybe(z.string()),
    usage: maybe(
      z.object({
        input: tokens,
        output: tokens,
        cacheRead: tokens,
        cacheWrite: tokens,
        cost: maybe(z.object({total: z.number()})),
      }),
    ),
  }),
})

export const pi: Agent = {
  id: 'pi',
  name: 'Pi',
  binary: 'pi',
  install: 'npm install -g --allow-scripts=@earendil-works/pi-coding-agent @earendil-works/pi-coding-agent',
  login: 'pi',
  reportsCost: true,
  state: (env, home) => [
    {
      path: env.PI_CODING_AGENT_DIR || `${home}/.pi/agent`,
      settings: [
        'settings.json',
        'models.json',
        'AGENTS.md',
        'bin/',
        'extensions/',
        'git/',
        'npm/',
        'prompts/',
        'skills/',
      ],
    },
  ],
  sessions: {idIn: idAt('id', 'session'), openArgs: (id) => ['--session', id], canResume: true},
  // It has no approval flag: tools always run.
  launch: ({model, plugins, resume, extraArgs}) => ({
    args: [
      '--print',
      '--mode',
      'json',
      ...when(!plugins, '--no-extensions'),
      ...when(model, '--model', model),
      ...when(resume, '--session', resume),
      ...extraArgs,
    ],
  }),
  decoder: () =>
    jsonLines(
      on(answer, ({message: {content, stopReason, errorMessage, usage: u}}) => {
        const text = content.flatMap((part) => part?.text ?? []).join('\n')
        const events: AgentEvent[] = text ? [{kind: 'text', text}] : []
        if (u) events.push(used(u.input + u.cacheWrite, u.cacheRead, u.output, u.cost?.total))
        if (stopReason === 'stop') events.push({kind: 'final', text})
        if (stopReason === 'error') events.push(failed(errorMessage ?? ''))
        return events
      }),
      on(typed('tool_execution_start', {toolName: z.string(), args: z.unknown()}), ({toolName, args}) => [
        {kind: 'tool', name: toolName, input: args},
      ]),
      on(typed('agent_settled', {}), () => [end]),
    ),
}
