import {expect, test} from 'vitest'
import {hashOf} from '../../../src/project/specs'
import {planFile, plannedProject} from '../../support/scratch'

const project = () => plannedProject([{id: 'a', status: 'completed'}])

test('an OpenSpec change is named after its folder, and its documents reach the prompt', async () => {
  const change = 'openspec/changes/add-tax'
  const shop = project()
    .write(`${change}/tasks.md`, '## 1. Verify\n- [ ] 1.1 Add tax\n')
    .write(`${change}/proposal.md`, 'The law asks for it.')
    .write('../elsewhere/design.md', 'private')
  shop.sh(`ln -s ../../../../elsewhere/design.md ${change}/design.md`)
  shop.commit()
  expect((await shop.cli(`import ${change}/tasks.md`)).all).toContain('Spec "add-tax"')
  expect((await shop.cli(`import ${change}/tasks.md`)).all).toContain('no change')
  await shop.cli('build')
  expect(shop.calls()[0].prompt).toContain('The law asks for it.')
  expect(shop.read(planFile)).not.toContain('private')
})

const text = '### Task 1: Store\n- [ ] Test\n- [ ] Commit\n'

/** As 2.0 left it, which took each step for a task. */
function importedBefore(status: string, ids?: object) {
  const tasks = [
    {id: 'p-1', title: 'Test', status},
    {id: 'p-2', title: 'Commit', status: 'pending'},
  ]
  const hash = hashOf(text)
  const spec = {
    id: 'p',
    file: 'specs/p.md',
    status: status === 'pending' ? 'pending' : 'in_progress',
    sourceHash: hash,
    plannedIds: ['p-1', 'p-2'],
    imported: {from: 'p.md', hash, ids},
    tasks,
  }
  return project()
    .write('p.md', text)
    .write('.ralph-wiggum/specs/p.md', text)
    .write(planFile, {specs: [spec]})
}

test.each([
  ['as a checkbox list', {Test: 'p-1', Commit: 'p-2'}],
  ['as a document', undefined],
])('a plan that was imported %s and is under way keeps its tasks', async (_, ids) => {
  const shop = importedBefore('completed', ids)
  const before = shop.read(planFile)
  expect((await shop.cli('import p.md')).all).toContain('keeps the tasks')
  expect(shop.read(planFile)).toBe(before)
})

test('steps that nobody has begun give way to their task', async () => {
  const shop = importedBefore('pending', {Test: 'p-1', Commit: 'p-2'})
  expect((await shop.cli('import p.md')).all).toContain('1 added, 0 updated, 2 removed')
  expect((await shop.cli('import p.md')).all).toContain('no change')
})

test('--sync ticks the steps that an earlier import took for tasks', async () => {
  const shop = importedBefore('completed', {Test: 'p-1', Commit: 'p-2'})
  await shop.cli('import --sync')
  expect(shop.read('p.md')).toBe(text.replace('[ ] Test', '[x] Test'))
})
