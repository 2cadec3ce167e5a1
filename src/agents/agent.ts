import type {Usage} from '../model/usage'

export interface AgentError {
  message: string
  /** Where the stream itself says what went wrong. Otherwise the message decides. */
  kind?: 'limit' | 'login' | 'credit' | 'model' | 'context' | 'other'
}

export type AgentEvent =
  | {kind: 'text'; text: string}
  | {kind: 'tool'; name: string; input: unknown}
  /** The final message. A later tool call or error takes it back. */
  | {kind: 'final'; text: string}
  /** Added to what earlier events reported. */
  | {kind: 'usage'; usage: Usage}
  /** From the agent's error channel. A later final message overcomes it. */
  | ({kind: 'error'} & {error: AgentError})
  /** The agent has finished, even if its process lives on. Only usage is read after this. */
  | {kind: 'end'}

interface LaunchOptions {
  model?: string
  /** The user's own arguments. */
  extraArgs: readonly string[]
}

export type Decoder = (line: string) => AgentEvent[]

/** Describes a CLI and never runs it. The prompt goes to its stdin. */
export interface Agent {
  id: string
  name: string
  binary: string
  /** The command that installs it. */
  install: string
  /** The command that logs in. */
  login: string
  launch(options: LaunchOptions): {args: string[]; env?: Record<string, string>}
  /** A fresh decoder for one attempt's stdout. */
  decoder(): Decoder
}
