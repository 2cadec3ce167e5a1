import type {SessionUpdate, ToolCallUpdate} from '@agentclientprotocol/sdk'
import type {AgentEvent} from '../agent'
import {used} from '../json-lines'

export const updatesOfInterest: readonly SessionUpdate['sessionUpdate'][] = [
  'agent_message_chunk',
  'agent_thought_chunk',
  'tool_call',
  'tool_call_update',
  'usage_update',
]

const longestMessage = 1_000_000

/** Puts a session's updates together into whole messages and tool calls. */
export class Transcript {
  private text = ''
  private messageId?: string
  private hasThoughtSince = false
  /** Announced, but without their input so far. */
  private readonly waitingCalls = new Map<string, ToolCallUpdate>()
  private readonly toolNames = new Map<string, string>()
  private costUsd = 0

  constructor(private readonly emit: (event: AgentEvent) => void) {}

  add(update: SessionUpdate): void {
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        if (update.content.type === 'text') this.addText(update.content.text, update.messageId ?? this.messageId)
        break
      case 'agent_thought_chunk':
        this.hasThoughtSince = true
        break
      case 'tool_call':
        this.endMessage()
        this.noteCall(update)
        break
      case 'tool_call_update':
        if (this.waitingCalls.has(update.toolCallId)) this.noteCall(update)
        break
      case 'usage_update':
        // The cost is the session's so far.
        if (update.cost?.currency !== 'USD' || update.cost.amount <= this.costUsd) break
        this.emit(used(0, 0, 0, update.cost.amount - this.costUsd))
        this.costUsd = update.cost.amount
    }
  }

  /** Some agents tell of a call only by asking for permission. Returns the tool's name. */
  addRequestedCall(call: ToolCallUpdate): string {
    this.endMessage()
    return this.toolNames.get(call.toolCallId) ?? this.reportCall(this.merged(call))
  }

  /** Reports what is still held, and returns the last message unless a tool call has followed it. */
  close(): string {
    for (const call of this.waitingCalls.values()) this.reportCall(call)
    return this.endMessage()
  }

  private addText(text: string, messageId: string | undefined): void {
    if (this.hasThoughtSince || messageId !== this.messageId) this.endMessage()
    this.hasThoughtSince = false
    this.messageId = messageId
    this.text = (this.text.length > 2 * longestMessage ? this.text.slice(-longestMessage) : this.text) + text
  }

  private endMessage(): string {
    const {text} = this
    this.text = ''
    if (text) this.emit({kind: 'text', text, noVerdict: true})
    return text
  }

  private noteCall(update: ToolCallUpdate): void {
    if (this.toolNames.has(update.toolCallId)) return
    const call = this.merged(update)
    if (hasInput(call) || (call.status ?? 'pending') !== 'pending') this.reportCall(call)
    else this.waitingCalls.set(call.toolCallId, call)
  }

  /** An update leaves out, or sets to null, what has not changed. */
  private merged(update: ToolCallUpdate): ToolCallUpdate {
    const {toolCallId} = update
    const changes = Object.entries(update).filter(([, value]) => value !== null && value !== undefined)
    return {...this.waitingCalls.get(toolCallId), ...Object.fromEntries(changes), toolCallId}
  }

  private reportCall(call: ToolCallUpdate): string {
    const name = call.name ?? call.kind ?? 'other'
    this.waitingCalls.delete(call.toolCallId)
    this.toolNames.set(call.toolCallId, name)
    this.emit({kind: 'tool', name, input: hasInput(call) ? call.rawInput : call.title})
    return name
  }
}

function hasInput({rawInput}: ToolCallUpdate): boolean {
  return Object.keys(rawInput ?? {}).length > 0
}
