import {expect, test} from 'vitest'
import {estimateOf} from '../../src/model/estimate'
import {History} from '../../src/model/history'

const at = '2026-12-01T00:00:00Z'
const usage = {inputTokens: 1, cachedTokens: 0, outputTokens: 0, costUsd: 1}
const run = (mode = 'build') => ({type: 'run-started', mode})
const began = (iteration, more = {}) => ({
  type: 'attempt-started',
  at,
  taskId: 'a',
  iteration,
  attempt: 1,
  agent: 'claude',
  ...more,
})
const ended = (iteration, outcome = 'verified') => ({type: 'attempt-ended', iteration, outcome, durationMs: 100, usage})
const done = {type: 'task-done', at, taskId: 'a'}

function historyOf(...events) {
  const history = new History()
  for (const event of events) history.apply(event)
  return history
}

test("a review adds its cost to the task, but neither its time again nor the reviewer's name", () => {
  const {verdicts} = historyOf(run(), began(1), began(2, {role: 'review', agent: 'codex'}), ended(2), ended(1), done)
  expect(verdicts).toMatchObject([{by: {agent: 'claude'}, durationMs: 100, usage: {costUsd: 2}, firstTry: true}])
})

test('a crash of ours or a usage limit spends no try', () => {
  const history = historyOf(
    run(),
    began(1),
    run(),
    began(1),
    ended(1, 'limited'),
    began(2, {agent: 'pi'}),
    ended(2),
    done,
  )
  expect(history.attempts).toHaveLength(3)
  expect(history.verdicts).toMatchObject([{by: {agent: 'pi'}, durationMs: 200, firstTry: true}])
})

test('a spec that could not be planned is no parked task', () => {
  expect(historyOf(run('plan'), began(1), ended(1, 'blocked'), {...done, type: 'task-blocked'}).verdicts).toEqual([])
})

test.each([
  [1, {workers: 5, withWorkersMs: 300}],
  [2, {workers: 2, withWorkersMs: 500}],
  [9, {workers: 5, withWorkersMs: 300}],
])('the estimate with --parallel %i is no shorter than the longest chain', (asked, expected) => {
  const {verdicts} = historyOf(run(), began(1), ended(1), done)
  const estimate = estimateOf(verdicts, 9, {workers: 5, longestChain: ['a', 'b', 'c']}, asked)
  expect(estimate).toEqual({basedOn: 1, perTaskMs: 100, durationMs: 900, ...expected})
})
