import {expect, test} from 'vitest'
import {AcpDialogue} from '../../../src/agents/acp/dialogue'
import type {AgentEvent} from '../../../src/agents/agent'
import {emptyReading, read} from '../../../src/agents/reading'

const update = (sessionUpdate: string, fields: object, sessionId = 's') => ({
  method: 'session/update',
  params: {sessionId, update: {sessionUpdate, ...fields}},
})
const say = (text: string, messageId?: string, sessionId?: string) =>
  update('agent_message_chunk', {content: {type: 'text', text}, messageId}, sessionId)
const think = (text: string) => update('agent_thought_chunk', {content: {type: 'text', text}})
const call = update('tool_call', {toolCallId: '1', title: 'bash', kind: 'execute', status: 'pending', rawInput: {}})
const ask = (...kinds: string[]) => ({
  id: 'ask',
  method: 'session/request_permission',
  params: {
    sessionId: 's',
    toolCall: {toolCallId: '1', kind: 'edit'},
    options: kinds.map((kind) => ({kind, optionId: kind, name: kind})),
  },
})

/** Plays an agent that sends `during` as its turn, and gives `answers` by method. */
async function play(during: object[], options = {}, answers = {}) {
  const events: AgentEvent[] = []
  const sent = []
  const replies = {
    initialize: {result: {protocolVersion: 1, authMethods: [{id: 'a', name: 'Run `acme login`'}]}},
    'session/new': {result: {sessionId: 's', configOptions: [{id: 'llm', category: 'model'}]}},
    'session/set_config_option': {result: {}},
    'session/prompt': {result: {stopReason: 'end_turn'}},
    ...answers,
  }
  const onEvent = (event: AgentEvent) => events.push(event)
  const dialogue = new AcpDialogue({prompt: 'Go', dir: '/work', allowAll: true, onEvent, ...options})
  const tell = (message: object) => dialogue.hear(JSON.stringify({jsonrpc: '2.0', ...message}))
  const writeLine = (line: string) => {
    const message = JSON.parse(line)
    sent.push(message)
    if (message.method === 'session/prompt') for (const each of during) tell(each)
    if (message.method) tell({id: message.id, ...replies[message.method]})
  }
  await new Promise<void>((end) => dialogue.start({writeLine, end}))
  await dialogue.finish(0)
  const reading = events.reduce((sum, event) => read(sum, event), emptyReading)
  return {...reading, events, sent, refusal: dialogue.refusal}
}

test.each([
  ['its pieces are joined', [say('<TASK_'), say('DONE>')], '<TASK_DONE>'],
  ['a tool call ends one', [say('<TASK_DONE>'), call], ''],
  ['a new id starts one', [say('<TASK_DONE>', 'a'), say('Or not', 'b')], 'Or not'],
  ['a thought parts two', [say('Hm'), think('So'), say('<TASK_DONE>'), think('Good')], '<TASK_DONE>'],
  ['a thought is none', [think('<TASK_DONE>')], ''],
  ["a subagent's is not ours", [say('Mine'), say('<TASK_DONE>', undefined, 'other')], 'Mine'],
  ['a newer kind of update is passed over', [say('A'), update('novelty', {}), say('B')], 'AB'],
])('the final message: %s', async (_, during, final) => {
  expect((await play(during)).final).toBe(final)
})

test('a tool call is told once, when its input is known', async () => {
  const progress = (status: string) => update('tool_call_update', {toolCallId: '1', status, rawInput: {command: 'ls'}})
  const {events} = await play([call, progress('in_progress'), ask('allow_once'), progress('completed')])
  expect(events.filter(({kind}) => kind === 'tool')).toEqual([{kind: 'tool', name: 'execute', input: {command: 'ls'}}])
})

test.each([
  [true, ['allow_always', 'allow_once', 'reject_once'], 'allow_once', []],
  [true, ['reject_once', 'allow_always'], 'allow_always', []],
  [false, ['allow_once', 'reject_always', 'reject_once'], 'reject_once', ['edit']],
  [false, ['allow_once'], undefined, ['edit']],
])('with allowAll %s, of %j it picks %s', async (allowAll, kinds, optionId, denied) => {
  const played = await play([ask(...kinds)], {allowAll})
  expect(played.sent.at(-1).result.outcome).toEqual({outcome: optionId ? 'selected' : 'cancelled', optionId})
  expect(played.denied).toEqual(denied)
})

test('a request for what we do not offer is answered, so the agent does not wait', async () => {
  const {sent} = await play([{id: 'r', method: 'fs/read_text_file', params: {sessionId: 's', path: '/a'}}])
  expect(sent.at(-1)).toMatchObject({id: 'r', error: {code: -32601}})
})

test('a model is chosen in the session, or the prompt is never sent', async () => {
  expect((await play([], {model: 'big'})).sent[2].params).toEqual({sessionId: 's', configId: 'llm', value: 'big'})
  for (const answers of [
    {'session/new': {result: {sessionId: 's'}}},
    {'session/set_config_option': {error: {code: -32602, message: 'No'}}},
  ]) {
    const {error, sent} = await play([], {model: 'big'}, answers)
    expect(error.kind).toBe('model')
    expect(sent.map(({method}) => method)).not.toContain('session/prompt')
  }
})

test.each([
  [{error: {code: -32000, message: 'Who?'}}, {kind: 'login', message: 'Who? (it offers: Run `acme login`)'}],
  [{result: {stopReason: 'max_turn_requests'}}, {kind: 'halted'}],
  [{result: {stopReason: 'cancelled'}}, {message: 'its turn ended with the stop reason "cancelled"'}],
  [{result: null}, {message: 'it gave an answer that the protocol does not allow'}],
])('the answer %j is an error', async (answer, error) => {
  expect(await play([say('<TASK_DONE>')], {}, {'session/prompt': answer})).toMatchObject({final: undefined, error})
})

test('another version of the protocol is refused', async () => {
  expect((await play([], {}, {initialize: {result: {protocolVersion: 2}}})).refusal).toContain('version 2')
})

test.each([100, 70])('an input of %i tokens counts the cache once, and a cost is a total', async (inputTokens) => {
  const cost = (amount: number) => update('usage_update', {used: 1, size: 9, cost: {amount, currency: 'USD'}})
  const usage = {inputTokens, cachedReadTokens: 30, outputTokens: 5, totalTokens: 105}
  const played = await play([cost(1), cost(3)], {}, {'session/prompt': {result: {stopReason: 'end_turn', usage}}})
  expect(played.usage).toMatchObject({inputTokens: 70, cachedTokens: 30, outputTokens: 5, costUsd: 3})
})
