import {expect, test} from 'vitest'
import {taskListIn} from '../../src/importers/registry'
import {tick} from '../../src/importers/sync/tick'

/** In a sample, «a→b» is the one change that is expected. */
const samples: [about: string, name: string, places: number[], sample: string][] = [
  [
    'a flag, among comments',
    'prd.json',
    [1],
    '{"userStories": [ // all\n{"title":"A","passes":false},\n\t{"title":"B", "passes" : «false→true», "status": "todo"},]}',
  ],
  ['the second of two equal titles', 'a.json', [1], '[{"title":"A","done":false},\n{"title":"A","done":«null→true»}]'],
  [
    "the list's own word",
    'a.json',
    [1],
    '[{"name":"A","status":"Complete"},\n{"name":"B","status":"«todo→Complete»"}]',
  ],
  [
    'a task, and not its group',
    'a.json',
    [0],
    '{"specs":[{"name":"A","status":"pending",\n"tasks":{"x":{"description":"A","status":"«pending→completed»"}}}]}',
  ],
  [
    'a box on the first line',
    'a.md',
    [0, 2],
    '- [« →x»] Café ☕\n- [ ] Café ☕ au lait\n* [«-→x»] **Tea**: green\n  - [ ] Boil\n',
  ],
  ['no look-alike', 'a.md', [1], '```\n- [ ] B\n```\n- [ ] A\n  - [ ] B\n-[«→x»] B\n\n> - [ ] B'],
  ['a capital, as in the rest', 'tasks.md', [1], '- [X] T001 A\n- [« →X»] T002 [P] [US1] B <!-- later --> C\n'],
]

const savings: [string, (text: string) => string][] = [
  ['plainly', (text) => text],
  ['on Windows', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
]

function ticked(name: string, text: string, places: number[]) {
  const read = (raw: string) =>
    taskListIn({name, text: raw.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n')})?.tasks ?? []
  return tick({name, text, read}, places)
}

for (const [how, saved] of savings)
  test.each(samples)(`saved ${how}, it ticks %s`, (_, name, places, sample) => {
    const [before, after] = ['$1', '$2'].map((side) => saved(sample.replace(/«(.*?)→(.*?)»/gs, side)))
    expect(ticked(name, before, places)).toEqual({text: after, ticked: places})
  })

test('a task without a mark is left, and the others are ticked', () => {
  const text = '[{"title":"A"},{"title":"A b","passes":false}]'
  expect(ticked('a.json', text, [0, 1])).toEqual({text: text.replace('false', 'true'), ticked: [1]})
})
