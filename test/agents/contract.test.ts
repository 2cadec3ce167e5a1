import {existsSync, readdirSync, readFileSync} from 'node:fs'
import {afterEach, beforeEach, describe, expect, test, vi} from 'vitest'
import {describeInput} from '../../src/agents/reading'
import {replay, streamOf} from '../support/replay'

const recordings = new URL('../fixtures/recordings/', import.meta.url)
const file = (name: string) =>
  existsSync(new URL(name, recordings)) ? readFileSync(new URL(name, recordings), 'utf8') : ''
const recorded = (name: string) => ({
  stdout: file(`${name}.stdout`),
  stderr: file(`${name}.stderr`),
  exit: file(`${name}.exit`).trim(),
})
const play = (name: string, changes = {}) => replay(name.split(/[-/]/)[0], {...recorded(name), ...changes})

/**
 * Recording, verdict, and what it spent: uncached input, cached input, output, dollars.
 * A run that was cut is judged as an idle timeout, and a signal as someone else's.
 */
const contract: [string, string, number[]?][] = [
  ['amp/no-key', 'login'],
  ['claude/auth', 'login'],
  ['claude/auth-few-retries', 'login'],
  // "Done <TASK_DONE>" has no finished sentence before the marker. The second result adds only what it cost.
  ['claude/background-task', 'no-signal', [1200, 1800, 150, 0.00423]],
  ['claude/bad-model', 'model'],
  ['claude/blocked', 'blocked', [400, 600, 50, 0.00141]],
  ['claude/context-overflow', 'context'],
  ['claude/done', 'done', [800, 1200, 100, 0.00282]],
  ['claude/empty-final', 'no-signal', [1200, 1800, 150, 0.00423]],
  ['claude/marker-in-tool-output', 'no-signal', [800, 1200, 100, 0.00282]],
  ['claude/max-budget', 'crash', [800, 1200, 100, 0.00282]],
  ['claude/max-turns', 'crash', [800, 1200, 100, 0.00282]],
  ['claude/monitor', 'done', [1200, 0, 200, 0.0088]],
  ['claude/no-credit', 'credit'],
  ['claude/no-key', 'login'],
  ['claude/not-approved', 'doubted', [800, 1200, 100, 0.00282]],
  ['claude/overage-then-overloaded', 'limited', [300, 0, 50, 0.0011]],
  ['claude/overloaded', 'limited'],
  ['claude/overloaded-few-retries', 'limited'],
  ['claude/plan', 'denied', [800, 1200, 100, 0.00282]],
  ['claude/rate-limit', 'limited'],
  ['claude/rate-limit-few-retries', 'limited'],
  ['claude/root', 'refused'],
  ['claude/sigint', 'errored', [400, 600, 50, 0.00141]],
  ['claude/sigterm', 'crash'],
  ['claude/slash-prompt', 'no-signal'],
  ['claude/stop-hook', 'done', [900, 0, 150, 0.0066]],
  // The marker is the subagent's.
  ['claude/subagent', 'no-signal', [1200, 1800, 150, 0.00423]],
  ['claude/timer', 'done', [1200, 0, 200, 0.0088]],
  ['claude/usage-limit', 'limited'],
  ['claude/usage-limit-api-key', 'limited'],
  ['codex/auth', 'login'],
  ['codex/bad-model', 'model'],
  ['codex/blocked', 'blocked', [400, 600, 50]],
  ['codex/context-overflow', 'context'],
  ['codex/done', 'done', [800, 1200, 100]],
  ['codex/empty-final', 'no-signal', [800, 1200, 100]],
  ['codex/file-change', 'no-signal', [800, 1200, 100]],
  ['codex/marker-in-tool-output', 'no-signal', [800, 1200, 100]],
  ['codex/no-credit', 'credit'],
  ['codex/no-key', 'login'],
  ['codex/not-a-git-repo', 'refused'],
  ['codex/not-approved', 'doubted', [800, 1200, 100]],
  ['codex/overloaded', 'limited'],
  ['codex/rate-limit', 'limited'],
  // Its answer, "ok <TASK_DONE>", has no finished sentence before the marker.
  ['codex/rate-limit-recovered', 'no-signal', [400, 600, 50]],
  ['codex/sandbox-denied-commit', 'no-signal', [800, 1200, 100]],
  ['codex/sigterm', 'crash'],
  // A fourth request was the subagent's.
  ['codex/subagent', 'done', [900, 0, 150]],
  ['codex/unknown-model-warning', 'done', [800, 1200, 100]],
  ['codex/usage-limit', 'limited'],
  ['codex/usage-limit-days', 'limited'],
  ['copilot/auth', 'login'],
  ['copilot/bad-model', 'model'],
  ['copilot/blocked', 'blocked'],
  ['copilot/context-overflow', 'context'],
  ['copilot/done', 'done'],
  ['copilot/marker-in-tool-output', 'no-signal'],
  ['copilot/marker-then-error', 'login'],
  ['copilot/no-approve', 'doubted'],
  ['copilot/no-key', 'login'],
  ['copilot/overloaded', 'limited'],
  ['copilot/rate-limit', 'limited'],
  ['copilot/rate-limit-long', 'limited'],
  ['copilot/recovered', 'done'],
  ['copilot/sigterm', 'crash'],
  ['droid/auth', 'login'],
  ['droid/bad-model', 'model'],
  ['droid/blocked', 'blocked', [800, 200, 50]],
  ['droid/commit-no-approve', 'denied'],
  ['droid/context-overflow', 'context'],
  ['droid/done', 'done', [1600, 400, 100]],
  ['droid/marker-in-tool-output', 'no-signal', [1600, 400, 100]],
  ['droid/marker-then-error', 'login'],
  ['droid/no-approve', 'done', [1600, 400, 100]],
  ['droid/no-key', 'login'],
  // It retries in silence, so there is nothing to tell a limit by.
  ['droid/overloaded', 'timeout'],
  ['droid/rate-limit', 'timeout'],
  // It carries on after the signal.
  ['droid/sigterm', 'done', [1600, 400, 100]],
  ['droid/sigterm-busy', 'no-signal'],
  ['droid/unknown-model', 'model'],
  ['gemini/auth', 'login'],
  ['gemini/bad-model', 'model'],
  ['gemini/blocked', 'blocked', [400, 600, 50]],
  ['gemini/context-overflow', 'context'],
  ['gemini/daily-quota', 'limited'],
  ['gemini/done', 'done', [800, 1200, 100]],
  ['gemini/empty-final', 'no-signal', [800, 1200, 100]],
  ['gemini/loop-detected', 'no-signal', [1600, 2400, 200]],
  ['gemini/marker-in-tool-output', 'no-signal', [800, 1200, 100]],
  ['gemini/max-turns', 'crash', [800, 1200, 100]],
  ['gemini/nested', 'refused'],
  ['gemini/no-key', 'login'],
  ['gemini/not-approved', 'doubted', [800, 1200, 100]],
  ['gemini/overloaded', 'limited'],
  ['gemini/overloaded-few-retries', 'limited'],
  ['gemini/rate-limit', 'limited'],
  ['gemini/rate-limit-few-retries', 'limited'],
  ['gemini/sigterm', 'crash'],
  // Each of its three requests also thought for 5,000 tokens.
  ['gemini/stop-hook', 'done', [900, 0, 15_150]],
  ['gemini/untrusted', 'refused'],
  ['gemini/usage-limit', 'limited'],
  ['opencode/auth', 'login'],
  ['opencode/bad-model', 'model'],
  ['opencode/blocked', 'blocked', [800, 200, 50, 0.00315]],
  ['opencode/context-overflow', 'context', [1600, 400, 100, 0.0063]],
  ['opencode/done', 'done', [1600, 400, 100, 0.0063]],
  ['opencode/marker-in-tool-output', 'no-signal', [1600, 400, 100, 0.0063]],
  ['opencode/marker-then-error', 'login', [800, 200, 50, 0.00315]],
  ['opencode/no-key', 'timeout'],
  ['opencode/outside-no-approve', 'denied', [800, 200, 50, 0.00315]],
  ['opencode/overflow-recovered', 'done', [2400, 600, 150, 0.00945]],
  ['opencode/overloaded', 'limited'],
  ['opencode/rate-limit', 'limited'],
  ['opencode/rate-limit-long', 'timeout'],
  ['opencode/sigterm', 'crash'],
  // The subagent's share is not in the stream.
  ['opencode/subagent', 'done', [600, 0, 100, 0]],
  ['opencode/unknown-model', 'model'],
  ['opencode-v2/auth', 'login'],
  ['opencode-v2/bad-model', 'model'],
  ['opencode-v2/blocked', 'blocked', [800, 200, 50, 0.00315]],
  ['opencode-v2/context-overflow', 'context'],
  ['opencode-v2/done', 'done', [1600, 400, 100, 0.0063]],
  ['opencode-v2/marker-in-tool-output', 'no-signal', [1600, 400, 100, 0.0063]],
  ['opencode-v2/no-key', 'timeout'],
  ['opencode-v2/overloaded', 'timeout'],
  ['opencode-v2/rate-limit', 'timeout'],
  // All that it reports is a lost connection.
  ['opencode-v2/sigterm', 'limited'],
  ['opencode-v2/subagent', 'done', [600, 0, 100, 0]],
  ['opencode-v2/unknown-model', 'model'],
  ['pi/auth', 'login'],
  ['pi/bad-model', 'model'],
  ['pi/blocked', 'blocked', [800, 200, 50, 0.00315]],
  ['pi/context-overflow', 'context'],
  ['pi/done', 'done', [1600, 400, 100, 0.0063]],
  ['pi/marker-in-tool-output', 'no-signal', [1600, 400, 100, 0.0063]],
  ['pi/marker-then-error', 'login', [800, 200, 50, 0.00315]],
  ['pi/no-key', 'login'],
  ['pi/overloaded', 'limited'],
  ['pi/quota', 'credit'],
  ['pi/rate-limit', 'limited'],
  ['pi/recovered', 'done', [1600, 400, 100, 0.0063]],
  ['pi/sigterm', 'crash', [800, 200, 50, 0.00315]],
  ['pi/unknown-model', 'model'],
  ['pi-0.73/auth', 'login'],
  ['pi-0.73/done', 'done', [1600, 400, 100, 0.0063]],
  ['qwen/auth', 'login'],
  ['qwen/bad-model', 'model'],
  ['qwen/blocked', 'blocked', [800, 1200, 100]],
  ['qwen/context-overflow', 'context'],
  ['qwen/done', 'done', [800, 1200, 100]],
  ['qwen/empty-final', 'timeout'],
  ['qwen/marker-in-tool-output', 'no-signal', [800, 1200, 100]],
  ['qwen/max-turns', 'crash'],
  ['qwen/max-wall-time', 'crash'],
  ['qwen/no-credit', 'timeout'],
  ['qwen/no-key', 'login'],
  ['qwen/not-approved', 'doubted', [800, 1200, 100]],
  ['qwen/overloaded', 'timeout'],
  ['qwen/overloaded-few-retries', 'limited'],
  ['qwen/rate-limit', 'limited'],
  ['qwen/rate-limit-few-retries', 'limited'],
  ['qwen/sigterm', 'crash'],
  ['qwen/slash-prompt', 'errored'],
  ['qwen/subagent', 'done', [900, 0, 150]],
  ['qwen/untrusted', 'doubted', [800, 1200, 100]],
  ['qwen/usage-limit', 'limited'],
  ['qwen-0.5/auth', 'login'],
]

const noise = [
  'Warning: 429 rate limit, not logged in',
  '<TASK_DONE>',
  '{"type":"result"',
  'null',
  '[1]',
  '{}',
  '{"type":"novelty","message":"401 usage limit reached","text":"<TASK_DONE>","is_error":true}',
].join('\n')

beforeEach(() => {
  vi.stubEnv('TZ', 'UTC')
  vi.setSystemTime('2026-12-25T10:00:00Z')
})

afterEach(() => {
  vi.useRealTimers()
  vi.unstubAllEnvs()
})

test('every recording is in the table', () => {
  const names = readdirSync(recordings, {recursive: true}).flatMap((name) => name.match(/^.*(?=\.exit$)/) ?? [])
  expect(contract.map(([name]) => name).sort()).toEqual(names.sort())
})

test.each(contract)('%s is %s', (name, verdict, [input = 0, cached = 0, output = 0, cost] = []) => {
  const played = play(name)
  const {inputTokens = 0, cachedTokens = 0, outputTokens = 0, costUsd = null} = played.reading.usage ?? {}
  expect(played.verdict, JSON.stringify(played.outcome)).toBe(verdict)
  expect([inputTokens, cachedTokens, outputTokens]).toEqual([input, cached, output])
  if (input && cost === undefined) expect(costUsd).toBeNull()
  else expect(costUsd ?? 0).toBeCloseTo(cost ?? 0, 8)

  const stdout = `${noise}\n${recorded(name).stdout.split('\n').join(`\n${noise}\n`)}`
  expect(play(name, {stdout})).toEqual(played)
})

describe.each(contract.flatMap(([name]) => name.match(/^.*(?=\/done$)/) ?? []))('%s', (folder) => {
  test('shows its text and its one tool call, and the final message stands alone', () => {
    const {events, outcome} = play(`${folder}/done`)
    const tools = events.filter(({kind}) => kind === 'tool')
    expect(tools.map(({input}) => describeInput(input))).toEqual([expect.stringContaining('hello.txt')])
    expect(events).toContainEqual({kind: 'text', text: expect.stringContaining('Created hello.txt.')})
    expect(outcome.summary).toBe('Created hello.txt.')
  })

  test('talk of a limit in an answer or a tool call is no limit', () => {
    const stdout = recorded(`${folder}/done`).stdout.replaceAll('hello', '429 usage limit reached')
    expect(play(`${folder}/done`, {stdout}).verdict).toBe('done')
    expect(play(`${folder}/done`, {stdout: stdout.replaceAll('<TASK', '<NO'), exit: '1'}).verdict).toMatch(
      /^(no-signal|crash)$/,
    )
  })
})

test.each(contract.filter(([, verdict]) => verdict === 'blocked'))('%s gives its reason', (name) => {
  expect(play(name).outcome.reason).toBe('needs a database password')
})

test('of two results without a marker, the last is the final message', () => {
  expect(play('claude/background-task').reading.final).toBe('The background command has ended.')
})

describe('a verdict that was given', () => {
  const done = 'Created hello.txt.\n\n<TASK_DONE>'
  const says = (text: string, parent = null) => ({
    type: 'assistant',
    message: {content: [{type: 'text', text}]},
    parent_tool_use_id: parent,
  })
  const acts = {type: 'assistant', message: {content: [{type: 'tool_use', name: 'Bash', input: {}}]}}
  const result = (text: string) => ({type: 'result', is_error: false, result: text})

  test.each([
    ['stands when the result is empty', [acts, says(done), result('')], 'done'],
    ['is taken back by a tool call', [says(done), acts, says('Hm.'), result('Hm.')], 'no-signal'],
    ['gives way to a later marker', [acts, says('<TASK_BLOCKED>'), says(done), result(done)], 'done'],
    ['gives way to a later block', [acts, says(done), says('<TASK_BLOCKED>'), result('<TASK_BLOCKED>')], 'blocked'],
    ["is never a subagent's", [acts, says(done, 'toolu_1'), says('Hm.'), result('Hm.')], 'no-signal'],
  ])('%s', (_, events, verdict) => {
    expect(replay('claude', {stdout: streamOf(...events)}).verdict).toBe(verdict)
  })

  test.each(['claude/stop-hook', 'gemini/stop-hook'])('is the summary of %s', (name) => {
    expect(play(name).outcome.summary).toBe('Created hello.txt.')
  })

  test.each(['codex', 'copilot', 'droid', 'opencode', 'pi', 'qwen'])('outlasts one more remark of %s', (id) => {
    const lines = recorded(`${id}/done`).stdout.trimEnd().split('\n')
    const at = lines.findIndex((line) =>
      /^(?!.*"(message_(start|update)|[\w.]*delta)").*hello\.txt\.\\n.*TASK_DONE/.test(line),
    )
    const remarks = lines.slice(at).map((line) => line.replaceAll('<TASK_DONE>', 'Bye.').replaceAll('"msg_', '"msg_2'))
    const {verdict, events} = play(`${id}/done`, {stdout: [...lines.slice(0, at + 1), ...remarks].join('\n')})
    expect(events.findLast(({kind}) => kind === 'final').text).toMatch(/Bye\.$/)
    expect(verdict).toBe('done')
  })
})

test.each(['claude/monitor', 'claude/timer'])('%s has not ended while it waits, and has after its marker', (name) => {
  const lines = recorded(name).stdout.split('\n')
  const firstTurn = lines.slice(0, lines.findIndex((line) => line.includes('"type":"result"')) + 1)
  expect(play(name, {stdout: firstTurn.join('\n')}).reading).toMatchObject({
    final: 'I am waiting for the tests.',
    ended: false,
  })
  expect(play(name).reading.ended).toBe(true)
})

test.each([
  ['with extra usage', 'true'],
  ['without it', 'false'],
])("an overload does not last until the reset of Claude's weekly limit, %s", (_, isUsingOverage) => {
  const name = 'claude/overage-then-overloaded'
  const stdout = recorded(name).stdout.replace('"isUsingOverage":true', `"isUsingOverage":${isUsingOverage}`)
  const {outcome} = play(name, {stdout})
  expect([outcome.kind, outcome.reset]).toEqual(['limited', undefined])
})

test('a limit that extra usage covers is no error', () => {
  const limit = {status: 'rejected', resetsAt: 1799000000, isUsingOverage: true}
  expect(replay('claude', {stdout: streamOf({type: 'rate_limit_event', rate_limit_info: limit})}).events).toEqual([
    {kind: 'allowance', allowance: {windows: [], overage: {resetsAt: '2027-01-03T18:13:20.000Z'}}},
  ])
})

test.each([
  ['[API Error: 429 Slow down]\nPlease wait and try again later.', 0, 'limited'],
  ['I will now[API Error: 500 Gone]', 0, 'limited'],
  ['[API Error: 401 Bad key]', 50, 'no-signal'],
  ['It now shows [API Error: 401 Bad key]\n\n<TASK_DONE>', 0, 'doubted'],
])("older Qwen's answer %j, of %i tokens, is %s", (result, tokens, verdict) => {
  const stdout = streamOf(
    {type: 'assistant', message: {content: [{type: 'text', text: result}], usage: {output_tokens: tokens}}},
    {type: 'result', is_error: false, result, usage: {input_tokens: 9000}},
  )
  expect(replay('qwen', {stdout}).verdict).toBe(verdict)
})

test.each([
  ['opencode', [{type: 'error', error: {name: 'MessageOutputLengthError', data: {}}}], 'MessageOutputLengthError'],
  [
    'gemini',
    [
      {type: 'error', severity: 'error', message: 'Invalid stream'},
      {type: 'result', status: 'error'},
    ],
    'Invalid stream',
  ],
])('an error of %s without the usual message is still read', (id, events, message) => {
  expect(replay(id, {stdout: streamOf(...events), exit: '1'}).reading.error.message).toBe(message)
})

test.each(['opencode', 'opencode-v2'])('%s without its last step_finish is done only if it exits cleanly', (folder) => {
  const stdout = recorded(`${folder}/done`).stdout.trimEnd().replace(/\n.*$/, '')
  expect(['0', 'SIGKILL'].map((exit) => play(`${folder}/done`, {stdout, exit}).verdict)).toEqual(['done', 'crash'])
})

test('a marker from a run that we stopped is no signal', () => {
  expect(play('droid/sigterm', {exit: 'stopped'}).verdict).toBe('interrupted')
})

test.each(['claude/auth', 'codex/auth'])('%s is cut short while it retries a bad login', (name) => {
  const lines = recorded(name).stdout.split('\n')
  const secondRefusal = lines.flatMap((line, index) => (/\b401\b/.test(line) ? [index] : []))[1]
  const endedAfter = (count: number) => play(name, {stdout: lines.slice(0, count).join('\n')}).reading.ended
  expect([endedAfter(secondRefusal), endedAfter(secondRefusal + 1)]).toEqual([false, true])
})

test.each([
  ['claude/usage-limit', expect.stringMatching(/^2026-12-25T11:51/), true],
  ['codex/usage-limit', '2026-12-25T11:42:00.000Z', false],
  ['codex/usage-limit-days', '2026-12-28T05:52:00.000Z', false],
  ['copilot/rate-limit-long', '2026-12-25T11:00:00.000Z', true],
  ['gemini/usage-limit', '2026-12-25T11:00:00.000Z', true],
  ['opencode/rate-limit', '2026-12-25T10:00:02.000Z', true],
  ['qwen/usage-limit', '2026-12-25T11:58:07.000Z', true],
])('%s names its reset', (name, at, exact) => {
  const {reset} = play(name).outcome
  expect([new Date(reset.at).toISOString(), reset.exact]).toEqual([at, exact])
})

test("copilot's tokens come from its usage file", () => {
  const {usage} = play('copilot/done', {usageFile: file('copilot/usage-file.json')}).reading
  expect(usage).toEqual({inputTokens: 1600, cachedTokens: 400, outputTokens: 100, costUsd: null})
})

test('an unknown block or a changed field does not cost the rest of the line', () => {
  const stdout = streamOf(
    {type: 'assistant', message: {content: [{type: 'thinking'}, {type: 'text', text: 'Hi'}]}},
    {type: 'result', result: 'Bye', total_cost_usd: 'free', usage: null},
  )
  expect(replay('claude', {stdout}).events).toEqual([
    {kind: 'text', text: 'Hi'},
    {kind: 'final', text: 'Bye'},
    {kind: 'end'},
  ])
})

describe('messages that users have met', () => {
  const failing = {
    amp: (error) => ({stdout: streamOf({type: 'result', subtype: 'error_during_execution', is_error: true, error})}),
    claude: (result) => ({stdout: streamOf({type: 'result', subtype: 'success', is_error: true, result})}),
    codex: (message) => ({stdout: streamOf({type: 'turn.failed', error: {message}})}),
    copilot: (message) => ({stdout: streamOf({type: 'session.error', data: {message}})}),
    cursor: (stderr) => ({stderr}),
    gemini: (message) => ({stdout: streamOf({type: 'result', status: 'error', error: {message}})}),
  }

  test.each([
    ['claude', 'Claude AI usage limit reached|1770000400', 'limited with a reset'],
    ['claude', '5-hour limit reached ∙ resets 2am', 'limited with a reset'],
    ['claude', "You've hit your session limit · resets 3:50pm (Asia/Tokyo)", 'limited with a reset'],
    ['claude', "You've hit your limit · resets Apr 23 at 4pm (America/Recife)", 'limited with a reset'],
    ['claude', 'Weekly limit reached · resets 10am (Asia/Seoul) · /upgrade to Max', 'limited with a reset'],
    ['claude', "You're out of extra usage · resets Feb 4, 8pm (Europe/Budapest)", 'limited with a reset'],
    [
      'claude',
      `429 {"type":"error","error":{"type":"rate_limit_error","message":"This request would exceed your account's rate limit. Please try again later."}}`,
      'limited',
    ],
    ['claude', "You've hit your org's monthly usage limit", 'credit'],
    ['claude', "You've hit your individual spend limit", 'credit'],
    ['claude', 'Credit balance is too low', 'credit'],
    [
      'codex',
      "You've hit your usage limit. Upgrade to Pro or try again in 5 days\n22 hours 11 minutes.",
      'limited with a reset',
    ],
    [
      'codex',
      'You’ve hit your usage limit. Please purchase more credits or try again at 2:51 PM.',
      'limited with a reset',
    ],
    ['codex', 'You’ve hit your usage limit. Upgrade or try again at Jul 23rd, 2026 4:15 AM.', 'limited with a reset'],
    [
      'codex',
      "You've hit your usage limit. Upgrade or wait for limits to reset (every 5h and every week.).",
      'limited',
    ],
    [
      'codex',
      '{"error":{"type":"usage_limit_reached","resets_at":1777936568,"resets_in_seconds":13872}}',
      'limited with a reset',
    ],
    [
      'gemini',
      'You have exhausted your capacity on this model. Your quota will reset after 8h44m7s.',
      'limited with a reset',
    ],
    ['gemini', '[API Error: You have exhausted your daily quota on this model.]', 'limited'],
    ['gemini', 'Resource has been exhausted (e.g. check quota).', 'limited'],
    ['gemini', 'No capacity available for model gemini-2.5-pro on the server', 'limited'],
    [
      'cursor',
      "Error: You've hit your usage limit\nYour usage limits will reset when your monthly cycle ends on 02/17/2026.",
      'limited with a reset',
    ],
    ['cursor', 'Authentication required', 'login'],
    [
      'copilot',
      "Sorry, you've hit a rate limit that restricts the number of Copilot model requests. Please try\nagain in 58 hours.",
      'limited with a reset',
    ],
    [
      'copilot',
      "You've reached your weekly rate limit. Please wait for your limit to reset on April 20, 2026 at 2:00 AM or switch to auto model",
      'limited with a reset',
    ],
    ['copilot', '402 {"error":{"message":"You have no quota","code":"quota_exceeded"}}', 'credit'],
    ['amp', 'Invalid or missing API key', 'login'],
    ['amp', '402 Execute mode needs paid credits', 'credit'],
  ])('%s: %s', (id, message, expected) => {
    vi.setSystemTime('2026-02-01T12:00:00Z')
    const {verdict, outcome} = replay(id, {...failing[id](message), exit: '1'})
    expect(verdict + (outcome.reset ? ' with a reset' : '')).toBe(expected)
  })

  test.each([
    ['rejected', {kind: 'limited', reset: {at: 1778565600_000, exact: true}}],
    ['allowed', {cause: {kind: 'crash'}}],
    ['allowed_warning', {cause: {kind: 'crash'}}],
  ])('a crash after a rate_limit_event that says %s', (status, outcome) => {
    const stdout = streamOf({
      type: 'rate_limit_event',
      rate_limit_info: {status, resetsAt: 1778565600, overageStatus: 'rejected'},
    })
    expect(replay('claude', {stdout, exit: '1'}).outcome).toMatchObject(outcome)
  })

  test("gemini's own retry is no limit once it has carried on", () => {
    const stderr =
      'Attempt 1 failed: You have exhausted your capacity. It will reset after 5s.. Retrying after 6173ms...'
    expect(play('gemini/done', {stderr}).verdict).toBe('done')
    expect(play('gemini/empty-final', {stderr}).verdict).toBe('no-signal')
    expect(play('gemini/sigterm', {stderr, exit: 'timeout'}).verdict).toBe('timeout')
  })
})
