import {readFileSync} from 'node:fs'
import {describe, expect, test} from 'vitest'
import {claude} from '../../src/agents/claude'

function replay(scenario: string) {
  const recording = new URL(`../fixtures/recordings/claude/${scenario}.stdout`, import.meta.url)
  return readFileSync(recording, 'utf8').split('\n').flatMap(claude.decoder())
}

const only = (kind: string, scenario: string) => replay(scenario).filter((event) => event.kind === kind)

test('launches headless, with the model and then the arguments of the user', () => {
  expect(claude.launch({model: 'opus', extraArgs: ['--max-turns', '9']}).args.join(' ')).toBe(
    '-p --output-format stream-json --verbose --dangerously-skip-permissions --model opus --max-turns 9',
  )
  expect(claude.launch({extraArgs: []}).args).not.toContain('--model')
})

describe('recordings of Claude Code 2.1.358', () => {
  test('a finished task', () => {
    expect(replay('done')).toEqual([
      {kind: 'text', text: 'I will create the file.'},
      {kind: 'tool', name: 'Bash', input: {command: 'echo hello > hello.txt'}},
      {kind: 'text', text: 'Created hello.txt.\n\n<TASK_DONE>'},
      {
        kind: 'usage',
        usage: {inputTokens: 800, cachedTokens: 1200, outputTokens: 100, costUsd: expect.closeTo(0.00282, 8)},
      },
      {kind: 'final', text: 'Created hello.txt.\n\n<TASK_DONE>'},
      {kind: 'end'},
    ])
  })

  test.each([
    ['blocked', 'I cannot run the migration.\n\n<TASK_BLOCKED reason="needs a database password">'],
    ['marker-in-tool-output', 'I read the notes. The task is not finished.'],
    ['subagent', 'Not finished.'],
    ['empty-final', ''],
  ])('%s: the final message is the answer alone', (scenario, text) => {
    expect(only('final', scenario)).toEqual([{kind: 'final', text}])
  })

  test.each([
    ['auth-few-retries', 'login', 'Invalid API key'],
    ['no-key', 'login', 'Not logged in'],
    ['no-credit', 'credit', 'Credit balance is too low'],
    ['bad-model', 'model', 'issue with the selected model'],
    ['context-overflow', 'context', 'Prompt is too long'],
    ['overloaded-few-retries', 'limit', '529 Overloaded'],
    ['rate-limit-few-retries', 'limit', '429'],
    ['usage-limit', 'limit', 'resets 11:51am (UTC)'],
    ['max-turns', 'other', 'maximum number of turns'],
    ['sigint', 'other', 'stop_reason=tool_use'],
    // Its result ends in a done marker, although the work was denied.
    ['plan', 'other', 'they did not run'],
  ])('%s: an error of kind %s, and no final message', (scenario, kind, words) => {
    expect(only('error', scenario)).toMatchObject([{error: {kind, message: expect.stringContaining(words)}}])
    expect(only('final', scenario)).toEqual([])
  })

  test.each([
    ['sigterm', ['tool']],
    ['rate-limit', []],
  ])('%s: a stream that was cut short has no ending', (scenario, kinds) => {
    expect(replay(scenario).map(({kind}) => kind)).toEqual(kinds)
  })

  test('a second result adds only what it cost', () => {
    expect(only('usage', 'background-task').map(({usage}) => usage)).toMatchObject([
      {outputTokens: 100, costUsd: expect.closeTo(0.00282, 8)},
      {outputTokens: 50, costUsd: expect.closeTo(0.00141, 8)},
    ])
  })
})

describe('other releases', () => {
  test.each(['<TASK_DONE>', '{"type":"result"', '{"type":"novelty"}', 'null'])('%j means nothing', (line) => {
    expect(claude.decoder()(line)).toEqual([])
  })

  test('an unknown block or a changed field does not cost the rest of the line', () => {
    const lines = [
      {type: 'assistant', message: {content: [{type: 'thinking'}, {type: 'text', text: 'Hi'}]}},
      {type: 'result', result: 'Bye', total_cost_usd: 'free', usage: null},
    ]
    expect(lines.map((line) => JSON.stringify(line)).flatMap(claude.decoder())).toEqual([
      {kind: 'text', text: 'Hi'},
      {kind: 'final', text: 'Bye'},
      {kind: 'end'},
    ])
  })
})
