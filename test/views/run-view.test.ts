import {expect, it} from 'vitest'
import {activityOf, RunView, timeLeftMs} from '../../src/views/run-view'
import {blocked, done, started} from '../support/run-events'

const minute = 60_000
const begin = (iteration, taskId) => ({type: 'attempt-started', at: new Date(0).toISOString(), iteration, taskId})
const end = (iteration, minutes) => ({type: 'attempt-ended', iteration, durationMs: minutes * minute})

it('keeps overlapping attempts apart', () => {
  const view = RunView.of([
    ...[begin(1, 'a'), begin(2, 'b'), begin(3, 'c'), end(2, 1)],
    {type: 'gate-started', taskId: 'c', command: 'make check'},
    {type: 'agent-output', iteration: 1, kind: 'tool', tool: 'Read', text: 'a.ts'},
  ])
  expect(view.open.map(({started, activity}) => `${started.taskId} ${activity.name}`)).toEqual([
    'a reading',
    'c testing',
  ])
})

it('estimates the time left from the settled tasks', () => {
  const view = RunView.of([started({total: 5}), begin(1, 'a'), end(1, 4), begin(2, 'a'), end(2, 8)])
  expect(timeLeftMs(view, 0)).toBeUndefined()
  const rest = [done({taskId: 'a', total: 5}), begin(3, 'b'), end(3, 8), blocked({taskId: 'b'}), begin(4, 'c')]
  for (const event of rest) view.apply(event)
  expect([3, 60].map((minutes) => timeLeftMs(view, minutes * minute) / minute)).toEqual([27, 20])
})

it.each([
  ['read_file', 'cart.test.ts', 'reading'],
  ['file_change', 'cart.ts', 'editing'],
  ['Bash', 'npm run test:unit', 'testing'],
  ['shell', "bash -lc 'pytest -q'", 'testing'],
  ['Bash', 'cat test/cart.ts', 'reading'],
  ['Bash', 'cat > cart.ts', 'editing'],
  ['Bash', 'test -e cart.ts', 'running'],
  ['TodoWrite', '', 'thinking'],
])('names %s %s as %s', (tool, text, name) => {
  expect(activityOf({tool, text}).name).toBe(name)
})
