import {expect, it} from 'vitest'
import {parallelismLines} from '../../src/ui/figures'
import {liveLines} from '../../src/ui/live-lines'
import {stageMarks, stageTimes} from '../../src/ui/stage-words'
import {RunView} from '../../src/views/run-view'
import {attemptsOf} from '../../src/views/timeline'
import {started} from '../support/run-events'

const begin = (iteration, taskId, role?) => ({
  ...{type: 'attempt-started', at: new Date(0).toISOString(), iteration, taskId, role},
  ...{title: 'Title', attempt: 1, maxAttempts: 3, agent: 'claude'},
})
const end = (iteration, taskId, more = {}) => ({type: 'attempt-ended', iteration, taskId, outcome: 'verified', ...more})
const gate = (taskId) => ({type: 'gate-started', taskId, command: 'make check'})
const to = (taskId, stage) => ({type: 'queue-stage', taskId, stage})
const four = [started(), ...['a', 'b', 'c', 'd'].map((id, index) => begin(index + 1, id))]

it.each([
  ['a serial gate', [gate('a'), gate(undefined)], 'gating building building building'],
  [
    'the order of arrival',
    [to('c', 'queued'), to('a', 'queued'), to('b', 'queued'), to('a', 'gating'), to('c', 'landing')],
    'gating:2 queued:3 landing:1 building',
  ],
  [
    'a gate that runs again',
    [to('a', 'queued'), to('b', 'queued'), to('a', 'gating'), gate('a'), to('a', 'queued')],
    'queued:1 queued:2 building building',
  ],
  [
    'a task that leaves and comes back',
    [to('a', 'queued'), to('b', 'queued'), to('c', 'queued'), to('a', 'left'), to('b', 'left'), to('a', 'queued')],
    'queued:2 gating queued:1 building',
  ],
  [
    'a new try',
    [to('a', 'queued'), to('b', 'queued'), end(1, 'a'), begin(5, 'a')],
    'building queued:1 building building',
  ],
  [
    'reviews',
    [gate('a'), begin(5, 'a', 'review'), to('b', 'queued'), begin(6, 'b', 'review'), end(6, 'b', {role: 'review'})],
    'reviewing queued:1 building building',
  ],
])('follows %s', (_, events, expected) => {
  const view = RunView.of([...four, ...events])
  const standings = ['a', 'b', 'c', 'd'].map((id) => Object.values(view.standingOf(id)).filter(Boolean).join(':'))
  expect(standings.join(' ')).toBe(expected)
})

it('gives no stage to planning or an audit', () => {
  expect(RunView.of([started({mode: 'plan'}), begin(1, 'a')]).standingOf('a').stage).toBeNull()
  expect(RunView.of([started(), begin(1, 'a', 'audit')]).standingOf('a').stage).toBeNull()
})

it('shows each stage in the live view', () => {
  const queue = [to('a', 'queued'), to('b', 'queued'), to('c', 'queued'), gate('a'), to('a', 'landing')]
  const lines = liveLines(RunView.of([...four, ...queue, to('b', 'gating'), gate('b')]), 80, 0).map((line) =>
    [line].flat().reduce((text, span) => text + (span.text ?? span), ''),
  )
  expect(lines.slice(1).flatMap((line) => (line.startsWith('▶') ? [] : line.trim()))).toEqual([
    'landing, place 1 in the queue',
    'gating, place 2 in the queue  make check',
    'queued, place 3 in the queue',
    'building · thinking',
    '1 building · 1 queued · 1 gating · 1 landing',
  ])
})

it("divides a try's time among its stages, and that of one under way up to now", () => {
  const at = (seconds, event) => ({...event, at: new Date(seconds * 1000).toISOString()})
  const [a, b] = attemptsOf(
    [
      ...[begin(1, 'a'), begin(2, 'b'), at(4, to('a', 'queued')), at(5, to('a', 'gating')), at(5, gate('a'))],
      ...[at(6, gate('b')), at(7, to('a', 'queued')), at(9, to('a', 'landing')), at(10, to('a', 'left'))],
      ...[end(1, 'a', {durationMs: 10_000}), at(11, gate('a'))],
    ],
    0,
    20_000,
  )
  expect(stageTimes(a)).toBe('building 4s, queued 3s, gating 2s, landing 1s')
  expect(stageMarks(b)).toEqual([{stage: 'gating', left: 30, width: 70}])
})

it.each([
  [1, 'a', []],
  [3, 'a', ['The plan could use 3 workers (--parallel). No task waits for another.']],
  [1, 'abcdefg', ['The plan could use 1 worker. Its longest chain has 7 tasks: a → b → c → d → … → g']],
])('words %i workers and the chain %s', (workers, ids, lines) => {
  expect(parallelismLines({workers, longestChain: [...ids]})).toEqual(lines)
})
