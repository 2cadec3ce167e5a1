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
  [
    'all steps of a Task heading, and no checklist',
    'a.md',
    [0, 1],
    '# P\n### Task 1: **A**\n- [x] Test\n#### More\n- [« →x»] Commit\n  - [« →x»] Push\n- [ ] Write [ ] for open\n```\n- [ ] no\n```\n### Task 2: B\n- [« →x»] Commit\n## Success criteria\n- [ ] B\n',
  ],
  [
    "Task Master's tag in use",
    'tasks.json',
    [0],
    '{"old":{"tasks":[{"id":1,"title":"A","status":"pending"}],"metadata":{}},\n"master":{"tasks":[{"id":1,"title":"A","status":"«in-progress→done»","subtasks":[{"id":1,"title":"A","status":"pending"}]}]}}',
  ],
  [
    "ralphy's flag, or adds it",
    'tasks.yaml',
    [0, 1, 2, 3],
    'tasks: # all\n  - title: A\n    completed: «false→true» # soon\n  - {title: B«→, completed: true»}\n  - title: C\n    description: |\n      Long«→\n    completed: true»\n\n  - title: D # last«→\n    completed: true»',
  ],
  [
    "a Cursor plan's todos",
    'a.plan.md',
    [0, 1, 2],
    '---\nname: Notes\noverview: Goal: keep notes\ntodos:\n  - id: a\n    content: Store\n    status: "«pending→completed»"\n  - id: b\n    content: Fix: the list\n    status: «in_progress→completed»\n  - id: c\n    content: Sort\n    status: «pending→completed»\n---\n- [ ] Store\n',
  ],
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
