import * as z from 'zod'
import {type Agent, type AgentEvent, when} from './agent'
import {allowanceInSession} from './codex-allowance'
import {end, failed, jsonLines, maybe, on, tokens, typed, used} from './json-lines'
import {idAt} from './session-id'

const message = typed('item.completed', {item: typed('agent_message', {text: z.string()})})
const tool = z.object({
  type: z.enum(['item.started', 'item.completed']),
  item: z.object({
    id: maybe(z.string()),
    type: z.enum(['command_execution', 'file_change', 'mcp_tool_call', 'collab_tool_call', 'web_search']),
    command: maybe(z.string()),
    tool: maybe(z.string()),
    query: maybe(z.string()),
    changes: maybe(z.array(z.object({path: z.string()}))),
  }),
})
const completed = typed('turn.completed', {
  usage: maybe(z.object({input_tokens: tokens, cached_input_tokens: tokens, output_tokens: tokens})),
})

const codexHome = (env: NodeJS.ProcessEnv, home: string): string => env.CODEX_HOME || `${home}/.codex`

export const codex: Agent = {
  id: 'codex',
  name: 'Codex',
  binary: 'codex',
  install: 'npm install -g --allow-scripts=@openai/codex @openai/codex',
  login: 'codex login',
  billing: 'https://platform.openai.com/settings/organization/billing',
  billedKey: 'CODEX_API_KEY',
  reportsAllowance: true,
  leavesOut: 'subagents, and attempts that end in an error',
  state: (env, home) => [
    {
      path: codexHome(env, home),
      settings: [
        'config.toml',
        'hooks.json',
        '.env',
        'AGENTS.md',
        'packages/',
        'plugins/',
        'prompts/',
        'rules/',
        'skills/',
      ],
      unshared: ['shell_snapshots/', 'tmp/'],
    },
  ],
  sessions: {
    idIn: idAt('thread_id', 'thread.started'),
    openArgs: (id) => ['resume', id],
    canResume: true,
    reportsTotals: true,
    files: {
      folder: (env, home) => `${codexHome(env, home)}/sessions`,
      nameEnd: (id) => `-${id}.jsonl`,
      allowanceIn: allowanceInSession,
    },
  },
  goal: {whyNot: 'without a terminal it takes /goal as plain text, and ends after one turn'},
  launch: ({model, allowAll, plugins, marks = {}, resume, extraArgs}) => ({
    args: [
      ...['exec', '--json', allowAll ? '--dangerously-bypass-approvals-and-sandbox' : '--skip-git-repo-check'],
      ...when(!plugins, '--disable', 'plugins'),
      ...when(model, '--model', model),
      ...Object.entries(marks).flatMap(([name, value]) => [
        '-c',
        `shell_environment_policy.set.${name}=${JSON.stringify(value)}`,
      ]),
      ...extraArgs,
      // Last, since the subcommand does not take every option of `exec`.
      ...when(resume, 'resume', resume),
      '-',
    ],
  }),
  decoder() {
    let sinceLastTool = ''
    const announced = new Set<string | undefined>()
    return jsonLines(
      on(message, ({item: {text}}) => {
        sinceLastTool = text
        return [{kind: 'text', text}]
      }),
      on(tool, ({type, item}): AgentEvent[] => {
        if (type === 'item.started') announced.add(item.id)
        else if (announced.delete(item.id)) return []
        sinceLastTool = ''
        const input = item.command ?? item.changes?.map(({path}) => path).join(' ') ?? item.tool ?? item.query
        return [{kind: 'tool', name: item.type === 'command_execution' ? 'shell' : item.type, input}]
      }),
      on(completed, ({usage: u}) => [
        ...(u ? [used(u.input_tokens - u.cached_input_tokens, u.cached_input_tokens, u.output_tokens)] : []),
        {kind: 'final', text: sinceLastTool},
        end,
      ]),
      // Announces a retry, which may yet succeed.
      on(typed('error', {message: z.string()}), (line) => [failed(line.message)]),
      on(typed('turn.failed', {error: z.object({message: z.string()})}), ({error}) => [failed(error.message), end]),
    )
  },
}
