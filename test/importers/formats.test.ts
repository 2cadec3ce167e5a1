import {describe, expect, test} from 'vitest'
import {mergeList} from '../../src/importers/merge'
import {taskListIn} from '../../src/importers/registry'
import {warningsOf} from '../../src/importers/sources'

function read(name: string, text: string, beside: Record<string, string> = {}, folder = '') {
  const list = taskListIn({name, text, folder, beside: (path) => beside[path]})
  const empty = {id: 's', status: 'pending', tasks: []}
  const {spec, warnings} = mergeList({specs: [empty]}, empty, list)
  const brief = spec.tasks.map(({id, title, status, dependsOn = []}) => [id, title, status, ...dependsOn].join('|'))
  return {list, spec, brief, warnings: [...warningsOf(list), ...warnings]}
}

describe('Task headings', () => {
  const plan = [
    '# Notes\nKeep it small.\n## Validation Commands\n- `make test` runs all\n- by eye\n## Task structure: notes',
    '### Task 1: Store\n- [x] Test\n  - [X] Fail first\n- [ ] Mark steps as `[x]`',
    '### Task 2a: List\nFiles: a.ts\n- [x] Test\n  - [ ] Commit\n```sh\n## Task 9: no\n```\n### Hints\nSort.\n\n---',
    '### Task Final: Ship\n## Success criteria\n- [ ] Fast\n## Later\n- [ ] Tell users',
  ].join('\n')

  test('a heading is a task, and its section is its text', () => {
    const {list, spec, brief, warnings} = read('plan.md', plan)
    expect(brief).toEqual(['task-1|Store|completed', 'task-2a|List|pending', 'task-Final|Ship|pending'])
    expect(spec.tasks[1].description).toMatch(/^Files: a.ts.*## Task 9: no.*### Hints\nSort\.$/s)
    expect([list.gates, spec.acceptanceCriteria]).toEqual([['make test'], ['Fast']])
    expect(spec.context).toContain('Keep it small.')
    expect(spec.context).not.toContain('Sort.')
    expect(warnings).toEqual(['A box outside the Task sections is no task: "Tell users".'])
  })

  test.each([
    ['## Task 1: A\n### Task 1.1: Step\n## Task 2 — B ✅', ['task-1|A|pending', 'task-2|B|completed']],
    ['## Iteration 1: All\n### **Task 2.5:** A\n### Task 3. B', ['task-2.5|A|pending', 'task-3|B|pending']],
    ['###\u00a0Task\u00a01: A', ['task-1|A|pending']],
    ['### Iteration N-1: A\n- [x] Step', ['iteration-N-1|A|completed']],
    ['- [ ] Real\n## Iteration 1: Log\nDid things.', ['s-1|Real|pending']],
    ['## Task a user can do\n- [ ] Real', ['s-1|Real|pending']],
  ])('%j', (text, tasks) => expect(read('plan.md', text).brief).toEqual(tasks))
})

test('a test checklist is criteria, and numbered boxes under Verify are work', () => {
  const text = '- [ ] Build\n### Test Checklist\n- [ ] It opens\n## 2. Verify\n- [ ] 2.1 Run it\n- [ ] It is fast'
  const {spec, brief} = read('plan.md', text)
  expect(brief).toEqual(['s-1|Build|pending', '2.1|Run it|pending'])
  expect(spec.acceptanceCriteria).toEqual(['It opens', 'It is fast'])
})

test('an OpenSpec change has its folder’s name, its documents, and every box', () => {
  const beside = {'proposal.md': 'Why so', 'design.md': 'How so'}
  const {spec, brief} = read('tasks.md', '# Tasks\n## Verify\n- [ ] Run', beside, 'openspec/changes/add-notes')
  expect([spec.name, brief]).toEqual(['add-notes', ['s-1|Run|pending']])
  expect(spec.context).toMatch(/Why so.*How so/s)
})

describe('Beads', () => {
  const issue = (id: string, fields = {}, links = {}) =>
    JSON.stringify({
      id,
      title: id.toUpperCase(),
      issue_type: 'task',
      ...fields,
      dependencies: Object.entries(links).map(([other, type]) => ({issue_id: id, depends_on_id: other, type})),
    })

  test('epics group, subtasks are steps, and only blocking links give an order', () => {
    const lines = [
      '{"_type":"memory"}',
      issue('e', {issue_type: 'epic'}, {z: 'blocks'}),
      issue('a', {}, {e: 'parent-child', gone: 'blocks'}),
      issue('a1', {status: 'closed', description: 'Detail'}, {a: 'parent-child'}),
      issue('b', {status: 'in_qa'}, {e: 'blocks', z: 'related'}),
      issue('c', {status: 'deferred'}, {a1: 'blocks'}),
      issue('z', {issue_type: 'epic', status: 'closed', priority: 0}),
      issue('gone', {status: 'tombstone'}),
      issue('mail', {issue_type: 'message'}),
    ]
    const {spec, brief, warnings} = read('issues.jsonl', lines.join('\n'))
    expect(brief).toEqual(['z|Z|completed', 'a|A|pending|z', 'b|B|pending|a', 'c|C|skipped|a'])
    expect(spec.tasks[1]).toMatchObject({description: 'Steps:\n- [x] A1\n  Detail', group: 'E'})
    expect(warnings).toEqual([
      'The status "in_qa" is unknown, and counts as open: "b".',
      'Deferred in the source, and so skipped: "c".',
    ])
  })

  test('one line is a list, a broken line is named, and a loop of parents loses nothing', () => {
    expect(read('issues.jsonl', issue('a')).brief).toEqual(['a|A|pending'])
    expect(() => read('issues.jsonl', `${issue('a')}\n\n<<<<<<< HEAD`)).toThrow('issues.jsonl, line 3: not valid JSON')
    expect(read('issues.json', `[${issue('a')},${issue('b', {}, {a: 'blocks'})}]`).brief[1]).toBe('b|B|pending|a')
    const loop = `${issue('a', {}, {b: 'parent-child'})}\n${issue('b', {}, {a: 'parent-child'})}`
    expect(read('issues.jsonl', loop).brief).toHaveLength(2)
  })
})

describe('Task Master', () => {
  const subtasks = [
    {id: 1, title: 'Sort', status: 'done', dependencies: ['1.1']},
    {id: 2, title: 'Page', status: 'cancelled', dependencies: [1]},
  ]
  const text = JSON.stringify({
    master: {
      tasks: [
        {id: 1, title: 'Store', status: 'done', subtasks: [{id: 1, title: 'Test', status: 'done'}]},
        {id: '2', title: 'List', description: 'What', details: 'How', subtasks},
        {id: 3, title: 'Print', status: 'cancelled', dependencies: [2]},
      ],
    },
    ui: {tasks: [{id: 1, title: 'Draw'}], metadata: {}},
  })

  test('reads master, and names the other tags', () => {
    const {spec, brief, warnings} = read('tasks.json', text)
    expect(brief).toEqual(['1|Store|completed', '2|List|pending|1', '3|Print|skipped|2'])
    expect(spec.tasks[1].description).toBe('What\n\nHow\n\nSteps:\n- [x] Sort')
    expect(warnings).toEqual([expect.stringContaining('not "ui"')])
  })

  test('reads the tag in use', () =>
    expect(read('tasks.json', text, {'../state.json': '{"currentTag":"ui"}'}).brief).toEqual(['ui-1|Draw|pending']))
})

describe('YAML', () => {
  test('ralphy’s groups run in order', () => {
    const text = `tasks:
  - {title: Join, parallel_group: 2}
  - {title: Left, parallel_group: 1, completed: true}
  - title: Right: side
    parallel_group: 1
    description:`
    expect(read('tasks.yaml', text).brief).toEqual([
      's-2|Left|completed',
      's-3|Right: side|pending',
      's-1|Join|pending|s-2|s-3',
    ])
  })

  test('a broken list is named by its line', () =>
    expect(() => read('tasks.yaml', 'tasks:\n  - title: A\n\tcompleted: true')).toThrow(/line 3: not valid YAML/))

  test('Cursor’s todos are the tasks, also where a sentence lacks its quotes', () => {
    const text = `---
name: Notes
overview: Goal: keep notes
todos:
  - {id: 1.10, content: Store, status: cancelled}
  - id: list
    content: \`list\`: newest first
    status: stuck
    dependencies: [1.10]
---
Use SQLite.
- [ ] No task`
    const {spec, brief, warnings} = read('notes.plan.md', text)
    expect(brief).toEqual(['1.10|Store|skipped', 'list|`list`: newest first|pending|1.10'])
    expect(spec.context).toMatch(/^Goal: keep notes\n\nUse SQLite/)
    expect(warnings).toEqual([expect.stringContaining('"stuck"')])
  })
})

describe('CSV', () => {
  test('Jira', () => {
    const text = `Summary,Issue key,Issue id,Issue Type,Status,Resolution,Parent,Inward issue link (Blocks),Inward issue link (Blocks),Status Category,Reporter
Notes,N-1,101,Epic,To Do,,,,,To Do,x
Store,N-2,102,Story,Live,Done,101,,,Done,x
Print,N-3,103,Story,Done,Won't Do,101,,,Done,x
"List, newest first",N-4,104,Story,In QA,,,N-2,N-3,In Progress,x
Sort,N-5,105,Subtask,To Do,,104,,,To Do,x`
    const {spec, brief, warnings} = read('Jira.csv', text)
    expect(brief).toEqual(['N-2|Store|completed', 'N-3|Print|skipped', 'N-4|List, newest first|pending|N-2|N-3'])
    expect([spec.tasks[2].description, spec.tasks[2].Reporter, warnings]).toEqual(['Steps:\n- [ ] Sort', undefined, []])
  })

  test('Linear', () => {
    const text = `ID,Title,Status,Priority,Completed,Canceled,Blocked by
E-1,'+1 button,Live,Low,2026-01-02T10:00:00Z,,
E-2,Print,Binned,No priority,,2026-01-02T10:00:00Z,
E-3,List,Todo,Urgent,,,"E-1, E-2"`
    expect(read('export.csv', text).brief).toEqual([
      'E-3|List|pending|E-1|E-2',
      'E-1|+1 button|completed',
      'E-2|Print|skipped',
    ])
  })

  test('a row that calls itself an epic only groups', () =>
    expect(read('a.csv', 'Title,Parent\nEpic 1: Notes,\nStore,Epic 1: Notes').brief).toEqual(['s-1|Store|pending']))

  test.each([',', ';', '\t'])('typed by hand, with %j', (delimiter) => {
    const text =
      'Backlog,,\n\n Task Name ,STATUS,Depends on\nStore,✅ Done,-\n,,\nA 5" screen,partial - half done,Store\nTotal,2,'
    const {brief, warnings} = read('backlog.csv', text.replaceAll(',', delimiter))
    expect(brief).toEqual(['s-1|Store|completed', 's-2|A 5" screen|pending|s-1'])
    expect(warnings).toEqual([expect.stringContaining('"partial - half done" is unknown')])
  })

  test.each([
    ['Title,Status\nA,done\nB, or C,done', 'line 3: more cells'],
    ['Title,Status\nA,done\n"B,done\nC,done', 'line 3: not valid CSV'],
  ])('%j is refused', (text, message) => expect(() => read('a.csv', text)).toThrow(message))
})

test.each([
  ['tasks.yaml', 'tasks:\n  - name: Install\n    apt: {title: x}'],
  ['people.csv', 'Name,Age\nA,1'],
  ['notes.txt', '"Quoted, and never closed\nTitle, status'],
  ['notes.md', '## Task structure: notes\nProse.'],
])('%s is no task list: %j', (name, text) => expect(taskListIn({name, text})).toBeUndefined())
