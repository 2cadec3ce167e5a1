import {expect, test} from 'vitest'
import {jsonImporter} from '../../src/importers/json'
import {mergeList} from '../../src/importers/merge'

const read = (value: unknown) => jsonImporter({name: 'list', text: JSON.stringify(value)})
const empty = {id: 's', status: 'pending', tasks: []}
function merge(value: unknown, current = empty, others = []) {
  const {spec, ids, warnings} = mergeList({specs: [...others, current]}, current, read(value))
  return {spec: {...spec, imported: {from: 'list', hash: '', ids}}, warnings}
}
const brief = ({spec}) => spec.tasks.map(({id, title, status}) => `${id} ${title} ${status}`)
const [a, b] = [
  {id: 'a', title: 'A', passes: true},
  {id: 'b', title: 'B'},
]

test.each([
  {
    version: 3,
    userStories: [
      {...b, priority: 2},
      {...a, priority: 0},
    ],
  },
  {
    stories: [
      {...b, priority: 'low'},
      {...a, priority: 'High'},
    ],
  },
  [
    {id: 'a', description: 'A', started: true, complete: true},
    {id: 'b', name: 'B', started: true, complete: false},
  ],
  {
    phases: [{id: 1, name: 'One'}],
    features: [
      {id: 'a', name: 'A', status: 'done'},
      {...b, status: 'running'},
    ],
  },
  {phases: [{tasks: [a]}, {features: [b]}], total_tasks: 9},
  {tasks: {a: {issueTitle: 'A', status: 'complete'}, b: {title: 'B', status: 'todo'}}},
  {taskGroups: {x: {tasks: [b]}, y: {tasks: [a]}}, taskOrder: ['a', 'b']},
  {
    specs: [
      {priority: 2, tasks: [b]},
      {priority: 1, tasks: [a]},
    ],
  },
])('reads %j', (list) => expect(brief(merge(list))).toEqual(['a A completed', 'b B pending']))

test.each(['acceptanceCriteria', 'acceptance_criteria', 'steps', 'acceptance'])('criteria in %s', (key) => {
  for (const value of ['Works', ['Works']])
    expect(read([{...b, [key]: value}]).tasks[0].acceptanceCriteria).toEqual(['Works'])
})

test('a product document is no list', () => expect(read({prd: {title: 'Shop'}})).toBeUndefined())

test('passes on extra keys, but none that steers a run', () => {
  const {spec} = merge([{...b, status: 'cancelled', notes: 'Mind the tax', agent: 'x'}])
  expect(spec.tasks).toEqual([{...b, status: 'skipped', notes: 'Mind the tax'}])
})

test('drops dangling and cyclic dependencies', () => {
  const {spec, warnings} = merge([
    {id: 1, title: 'A', dependencies: [2, 9]},
    {id: 2, title: 'B', dependsOn: [1]},
  ])
  expect(spec.tasks.map(({dependsOn}) => dependsOn)).toEqual([['2'], undefined])
  expect(warnings).toEqual([expect.stringContaining('no such task'), expect.stringContaining('cycle')])
})

test('ids are unique across sources and in any script', () => {
  const other = {...empty, id: 'o', tasks: [a]}
  const {spec} = merge({tasks: [a, {...b, dependsOn: ['a']}, {title: '検索'}, {title: '検索'}]}, empty, [other])
  expect(spec.tasks.map(({id}) => id)).toEqual(['s-a', 'b', 's-1', 's-2'])
  expect(spec.tasks[1].dependsOn).toEqual(['s-a'])
})

test('a changed list updates what is open and undoes nothing', () => {
  const list = (...titles: string[]) => titles.map((title, index) => ({id: `T${index + 1}`, title}))
  const {spec} = merge(list('Done', 'Stuck', 'Removed', 'Gone'))
  spec.tasks[0].status = 'completed'
  spec.tasks[1].status = 'blocked'
  spec.tasks.splice(2, 1)
  expect(brief(merge(list('Done', 'Clearer', 'Removed'), spec))).toEqual(['T1 Done completed', 'T2 Clearer blocked'])
  expect(brief(merge(list('New', 'Done'), spec))).toEqual(['s-T1 New pending', 'T1 Done completed', 'T2 Stuck blocked'])
})
