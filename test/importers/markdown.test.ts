import {readFileSync} from 'node:fs'
import {describe, expect, test} from 'vitest'
import {markdownImporter} from '../../src/importers/markdown'

const fixture = (name: string) => readFileSync(new URL(`../fixtures/checkbox-lists/${name}`, import.meta.url), 'utf8')

describe.each([
  ['LF', (text: string) => text],
  ['a BOM and CRLF', (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
])('Markdown saved with %s', (_, save) => {
  const read = (text: string) => markdownImporter({name: 'tasks.md', text: save(text)})

  test('a top-level box is a task by its own mark, and rules are context', () => {
    expect(read(fixture('ralph-tasks.md'))).toEqual({
      format: 'checkbox list',
      context: '- Never touch vendor/\n- Keep commits small',
      tasks: [
        {title: 'Epic: search', description: 'Epic: search\n- [x] Index titles\n- [x] Rank results', status: 'pending'},
        {title: 'Print READY_FOR_NEXT_TASK in the banner', status: 'completed'},
        {title: '検索を速くする', status: 'pending'},
      ],
    })
  })

  test('headings give priorities, and repeats under Completed count once', () => {
    const list = read(fixture('fix_plan.md'))
    expect(list.tasks.map(({title, priority, status}) => [title, priority, status])).toEqual([
      ['Tidy the footer', 3, 'pending'],
      ['Retry uploads', 1, 'pending'],
      ['Set up lint', 1, 'completed'],
      ['Store ten scores', 1, 'pending'],
      ['Pick a licence', 1, 'completed'],
    ])
    expect(list.tasks[1].description).toBe('**Retry uploads**: back off three times\nKeep the first error.')
    expect(list).toMatchObject({name: 'Fix plan', context: 'Notes:\n- Uploads are flaky on Mondays'})
  })

  test('Spec Kit gives ids, stories and dependencies, and its look-alikes are no tasks', () => {
    const list = read(fixture('spec-kit.md'))
    expect(list.name).toBe('Tasks: Pantry')
    expect(list.context).not.toContain('T000')
    expect(list.tasks).toEqual([
      {id: 'T001', title: 'Create the folders', status: 'completed', extra: {section: 'Phase 1: Setup'}},
      {id: 'T006a', title: 'Add the formatter', status: 'pending', extra: {section: 'Phase 1: Setup'}},
      {
        id: 'T012',
        title: 'Add the model in src/__init__.py (depends on T001, T999)',
        status: 'pending',
        dependsOn: ['T001'],
        extra: {section: 'Phase 2: Shelves (Priority: P1)', story: 'US1'},
      },
    ])
  })

  test('Kiro has started and optional tasks, and may use a number twice', () => {
    expect(read(fixture('kiro.md')).tasks).toEqual([
      {id: '1', title: 'Shell', description: 'Shell\n- [ ]* 1.1 Snapshot test', status: 'completed'},
      {
        id: '2',
        title: 'Storage',
        description: 'Storage\n- [x] 2.1 Save notes\n  - _Requirements: 1.2_',
        status: 'pending',
      },
      {id: '2.2', title: 'Load notes', status: 'completed'},
      {id: '3', title: 'Property test', status: 'pending', extra: {optional: true}},
      {title: 'Export', status: 'pending'},
    ])
  })

  test.each([
    ['* [/] Parse dates', undefined, 'Parse dates'],
    ['1. [~] Parse dates', undefined, 'Parse dates'],
    ['- Backend\n  - [ ] Parse dates <!-- soon -->', undefined, 'Parse dates'],
    ['- [ ] **2.1 Parse dates**\n  - Spec: dates.md', '2.1', 'Parse dates'],
    ['- [ ] **T004**: Parse dates', 'T004', 'Parse dates'],
    ['- [ ] **Parse** dates', undefined, 'Parse dates'],
    ['- [ ] 3 retries for src/**/*.ts', undefined, '3 retries for src/**/*.ts'],
    ['### Step 1: Server\n- [ ] Parse dates', undefined, 'Parse dates'],
  ])('%j is one open task', (text, id, title) => {
    expect(read(text).tasks.map((task) => [task.id, task.title, task.status])).toEqual([[id, title, 'pending']])
  })

  test('a long line is cut for the title and kept whole as the description', () => {
    const line = `Speed up search ${'and measure it '.repeat(30)}again`
    const [task] = read(`- [x] ${line}`).tasks
    expect([task.title.length, task.description]).toEqual([100, line])
  })

  test.each([
    ['an untouched template', '# Ralph Tasks\n\nAdd tasks here.\n'],
    ['headings over prose', '## ✅ Phase 2 - Scanner\n- Read files\n\n| a | b |\n| - | - |\n| [ ] | x |\n'],
    ['numbered bold items', '1) **Draw the dialog**\n2) **Mount the dialog**\n'],
    ['steps with success checklists', fixture('steps.md')],
    ['JSON', '[{"title": "- [ ] Not Markdown"}]'],
  ])('%s: no checkbox list', (_name, text) => {
    expect(read(text)).toBeUndefined()
  })
})

describe('boxes as people type them', () => {
  const tasksIn = (text: string) =>
    markdownImporter({name: 'tasks.md', text})?.tasks.map(({title, status}) => `${status} ${title}`)

  test.each([
    ['- [] b', 'pending'],
    ['-[ ] b', 'pending'],
    ['-[]B', 'pending'],
    ['*[x] b', 'completed'],
    ['2.[ ] b', 'pending'],
    ['- [\u00a0] b', 'pending'],
    ['-\u00a0[x]\u00a0b', 'completed'],
    ['- [\u3000] b', 'pending'],
    ['- [ x ] b', 'completed'],
    ['- [✔️] b', 'completed'],
    ['• [ ] b', 'pending'],
    ['1. - [ ] b', 'pending'],
  ])('%j is a task of its own', (line, status) => {
    expect(tasksIn(`- [ ] a\n${line}\n- [ ] c`)).toEqual(['pending a', `${status} ${line.at(-1)}`, 'pending c'])
  })

  test('a link, a type, code, a quotation and a nested box are none', () => {
    const text = '- [ ] a\n\u00a0\u00a0-[ ] nested\n- [](url)\n- []byte\n\n```\n-[ ] code\n```\n\n> -[ ] quoted'
    expect(tasksIn(text)).toEqual(['pending a'])
  })

  test('a list may be 100 levels deep, and no more', () => {
    const nested = (length: number) => Array.from({length}, (_, depth) => `${'  '.repeat(depth)}- [ ] a`).join('\n')
    expect(tasksIn(nested(100))).toEqual(['pending a'])
    expect(() => tasksIn(nested(101))).toThrow('tasks.md, line 101: nested more than 100 levels deep')
  })
})
