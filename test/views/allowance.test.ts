import {expect, test} from 'vitest'
import {liveLines} from '../../src/ui/live-lines'
import {plainText} from '../../src/ui/print'
import {RunView} from '../../src/views/run-view'
import {started} from '../support/run-events'

const [soon, later] = ['2030-01-01T05:00:00Z', '2030-01-04T00:00:00Z']
const windows = [
  {span: '5-hour', model: null, usedPercent: 100, resetsAt: soon},
  {span: 'weekly', model: null, usedPercent: 79.9, resetsAt: later},
]
const view = RunView.of([started, {type: 'allowance', at: soon, agent: 'claude', windows, overage: {resetsAt: soon}}])

test.each([
  [Date.parse(soon) - 1, /^claude: on paid extra usage · 79% of the weekly .* · 100% of the 5-hour allowance used$/],
  [Date.parse(soon), /^claude: 79% of the weekly allowance used \(resets [^)]*\)$/],
  [Date.parse(later), /^$/],
])('the live view shows what has not reset by %i', (now, expected) => {
  expect(liveLines(view, 100, now).slice(1).map(plainText).join('\n')).toMatch(expected)
})
