import {expect, test} from 'vitest'
import {hashOf} from '../../../src/project/specs'
import {planFile, plannedProject} from '../../support/scratch'

const list = '\uFEFF# Tax\r\n\r\n- [ ] T1 Add tax\r\n- [ ] T2 Show tax\r\n- [ ] T3 Round tax'
const story = (title: string) => ({userStories: [{id: 'US-1', title, passes: false}]})

async function imported(file: string, content: unknown, statuses: Record<string, string> = {}) {
  const shop = plannedProject([{id: 'a', status: 'completed'}])
    .write(file, content)
    .commit()
  await shop.cli(['import', file])
  const plan = JSON.parse(shop.read(planFile))
  for (const task of plan.specs[1].tasks) task.status = statuses[task.id] ?? task.status
  return shop.write(planFile, plan).commit()
}

test('ticks what was built and no other byte, after which the list counts as unchanged', async () => {
  const shop = await imported('TODO.md', list, {T3: 'skipped'})
  await shop.cli('build --task T2')
  expect((await shop.cli('import --sync --dry-run')).stdout).toContain('would tick 1 task')
  expect(shop.sh('git status --porcelain')).toBe('')
  expect((await shop.cli('import --sync')).stdout).toMatch(/ticked 1 task.*Show tax.*skipped, and not done.*Round tax/s)
  expect(shop.read('TODO.md')).toBe(list.replace('[ ] T2', '[x] T2'))
  shop.commit()
  expect((await shop.cli('import TODO.md')).stdout).toContain('no change')
  expect(JSON.parse((await shop.cli('import --sync --json')).stdout).files[0].ticked).toEqual([])
  expect(shop.sh('git status --porcelain')).toBe('')
})

test('a new list in the same file is not ticked for its ids, and a file that is gone is named', async () => {
  const shop = await imported('prd.json', story('Add tax'), {'US-1': 'completed'})
  shop.write('prd.json', story('Add coupons'))
  expect((await shop.cli('import --sync')).stdout).toContain('no task with this title')
  expect(JSON.parse(shop.read('prd.json'))).toEqual(story('Add coupons'))
  shop.sh('rm prd.json')
  expect((await shop.cli('import --sync')).stdout).toContain('There is no file prd.json')
  expect((await shop.cli('import --sync README.md')).stderr).toContain('No task was imported from README.md')
})

test('a file outside the repository is ticked only by name, also for an archived spec', async () => {
  const shop = await imported('../prd.json', story('Add tax'), {'US-1': 'completed'})
  await shop.cli('archive --spec prd')
  expect(shop.tasks()).not.toHaveProperty('US-1')
  expect((await shop.cli('import --sync')).stdout).toContain('outside the repository')
  expect(shop.read('../prd.json')).toContain('"passes": false')
  await shop.cli('import --sync ../prd.json')
  expect(shop.read('../prd.json')).toContain('"passes": true')
})

test('work on a branch that is not merged waits for the merge', async () => {
  const shop = await imported('TODO.md', list)
  await shop.cli('build --worktree --branch night --task T1')
  expect((await shop.cli('import --sync')).stdout).toContain('on night, which is not merged')
  shop.git('merge', 'night')
  await shop.cli('import --sync')
  expect(shop.read('TODO.md')).toBe(list.replace('[ ] T1', '[x] T1'))
})

test.each([
  ['issues.jsonl', '{"id":"n-1","title":"Add tax","status":"open","issue_type":"task"}\n', '`bd close`'],
  ['backlog.csv', 'Issue key,Summary,Status\nn-1,Add tax,To Do\n', "a tracker's export"],
])('%s is left alone, with the reason', async (file, text, reason) => {
  const shop = await imported(file, text, {'n-1': 'completed'})
  expect((await shop.cli('import --sync')).stdout).toContain(reason)
  expect(shop.read(file)).toBe(text)
})

test('a plan that 2.0.0 imported box by box is ticked box by box', async () => {
  const text = '### Task 1: Tax\n- [ ] Commit\n### Task 2: Tips\n- [ ] Test\n- [ ] Commit\n'
  const ids = {Commit: 'p-1', Test: 'p-2', 'Commit (2)': 'p-3'}
  const tasks = [
    {id: 'p-1', title: 'Commit'},
    {id: 'p-2', title: 'Test'},
    {id: 'p-3', title: 'Commit', status: 'completed'},
  ]
  const specs = [{id: 'p', imported: {from: 'p.md', hash: hashOf(text), ids}, tasks}]
  const shop = plannedProject().write('p.md', text).write(planFile, {version: 1, specs})
  await shop.cli('import --sync')
  expect(shop.read('p.md')).toBe(text.replace(/\[ \] Commit\n$/, '[x] Commit\n'))
})
