import {expect, test} from 'vitest'
import {configFile, planFile, plannedProject} from '../../support/scratch'

const prd = {
  branchName: 'ralph/tax',
  qualityLevel: 'production',
  feedbackLoops: {test: 'test -e README.md'},
  userStories: [
    {id: 'US-2', title: 'Show tax', priority: 2, passes: false, specFilePath: 'tasks/2.json'},
    {id: 'US-1', title: 'Add tax', priority: 1, passes: false},
  ],
}
const project = () => plannedProject([{id: 'a', status: 'completed'}])

test('a list saved on Windows reaches commits, and importing again changes nothing', async () => {
  const shop = project()
    .write(configFile, {})
    .write('prd.json', `\ufeff${JSON.stringify(prd, null, 2).replaceAll('\n', '\r\n')}`)
    .write('tasks/2.json', {description: 'Below the total'})
    .commit()
  const {all} = await shop.cli('import prd.json')
  expect(all).toMatch(/2 open.*production.*will run: test -e README.md.*--branch ralph\/tax/s)
  expect((await shop.cli('build')).exitCode).toBe(0)
  expect(shop.log().slice(-2)).toEqual([expect.stringMatching(/add tax/i), expect.stringMatching(/show tax/i)])
  expect(shop.calls()[1].prompt).toContain('Below the total')
  expect((await shop.cli('import prd.json')).all).toMatch(/all done already.*no change/s)
  expect(shop.sh('git status --porcelain')).toBe('')
  await shop.cli('plan')
  expect(shop.calls()).toHaveLength(2)
})

test('neither a dry run nor a broken source writes anything', async () => {
  const shop = project().write('prd.json', prd).write('bad.json', '{"tasks": [\n{"title": "A"}\n{}]}').commit()
  expect((await shop.cli('import prd.json --dry-run')).all).toContain('"US-2", is missing')
  expect((await shop.cli('import prd.json bad.json')).all).toContain('bad.json, line 3')
  expect(shop.sh('git status --porcelain')).toBe('')
})

test('a link does not lead a detail file out of the repository', async () => {
  const shop = project().write('prd.json', prd).write('../elsewhere/2.json', {description: 'private'})
  shop.sh('ln -s ../elsewhere tasks')
  expect((await shop.cli('import prd.json')).all).toContain('outside the repository')
  expect(shop.read(planFile)).not.toContain('private')
})

test('prose is copied for plan, and edits to the copy are not overwritten', async () => {
  const shop = project().write('cart.txt', 'Keep the cart.\n')
  const copy = '.ralph-wiggum/specs/cart-2.md'
  expect((await shop.cli('import cart.txt')).all).toMatch(/no tasks recognised.*Next: \S+ plan/s)
  expect(shop.read(copy)).toBe('Keep the cart.\n')
  shop.write(copy, 'Mine\n').write('cart.txt', 'Other\n')
  expect((await shop.cli('import cart.txt')).all).toContain('have changed since')
  expect(shop.read(copy)).toBe('Mine\n')
})
