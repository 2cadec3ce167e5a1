import {afterEach, expect, test, vi} from 'vitest'
import {replay, streamOf} from '../support/replay'

const streams = {
  claude: (result) => streamOf({type: 'result', subtype: 'success', is_error: true, result}),
  codex: (message) => streamOf({type: 'turn.failed', error: {message}}),
}
const needsAPerson = (step) => ({kind: 'unavailable', nextStep: expect.stringMatching(step)})

afterEach(() => vi.useRealTimers())

test.each([
  ['codex', 'Selected model is at capacity. Please try a different model.', {kind: 'limited', reset: undefined}],
  ['codex', 'Your workspace is out of credits. Add credits to continue.', needsAPerson(/^Add credit/)],
  [
    'codex',
    'Your access token could not be refreshed because your refresh token was already used.',
    needsAPerson(/^Log in/),
  ],
  ['claude', 'API Error: API returned an empty or malformed response (HTTP 200)', {kind: 'errored'}],
  [
    'claude',
    'API Error: 400 {"type":"error","error":{"message":"You will regain access on 2027-01-03 at 00:00 UTC."}}',
    {kind: 'limited', reset: {at: Date.parse('2027-01-03T00:00Z')}},
  ],
  ['claude', 'API Error: 400 image exceeds 5 MB maximum', {kind: 'errored'}],
  ['claude', 'This beta is available until 2027-06-01, but not here', {kind: 'errored'}],
  ['codex', '', {kind: 'errored', reason: 'Codex reports an error.'}],
  ['claude', 'Prompt is too long', {kind: 'rejected', cause: {kind: 'context'}}],
  ['claude', 'Reached maximum number of turns (2)', {kind: 'rejected'}],
  ['claude', 'Reached maximum budget ($2)', {kind: 'rejected'}],
])('%s reports "%s"', (id, message, outcome) => {
  vi.setSystemTime('2026-12-25T10:00:00Z')
  expect(replay(id, {stdout: streams[id](message), exit: '1'}).outcome).toMatchObject(outcome)
})

test('an error that a hang follows is still no fault of the task', () => {
  const stdout = streamOf({type: 'error', message: 'No marmalade'})
  expect(replay('codex', {stdout, exit: 'timeout'}).outcome.kind).toBe('errored')
})

test('"root" in the path of a stack trace brings no advice about root', () => {
  const stderr = 'Error: No messages returned\n    at run (/$bunfs/root/cli.js:1:2)'
  expect(replay('claude', {stderr, exit: '1'}).outcome).toMatchObject(needsAPerson(/^Mend that/))
})
