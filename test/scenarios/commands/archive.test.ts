import {expect, test} from 'vitest'
import {planFile, plannedProject} from '../../support/scratch'

const home = '.ralph-wiggum'
const entry = '- 2026-01-01T00:00:00Z done cart-1: Add items'

function finishedCart(cart: object = {}) {
  const specs = [
    {id: 'cart', file: 'specs/cart.md', tasks: [{id: 'cart-1', title: 'Add items', status: 'completed'}], ...cart},
    {id: 'pay', dependsOn: ['cart'], tasks: [{id: 'pay-1', title: 'Pay', dependsOn: ['cart-1']}]},
  ]
  return plannedProject()
    .write(planFile, {version: 1, specs})
    .write(`${home}/PROGRESS.md`, `# Progress\n\n## cart\n\n${entry}\n\n## pay\n`)
    .commit()
}

test('a finished spec moves with its tasks and progress, and what depends on it is built', async () => {
  const project = finishedCart()
  const preview = JSON.parse((await project.cli('archive --dry-run --json')).stdout)
  expect(preview.archived).toEqual([{id: 'cart', tasks: 1, folder: `${home}/archive/cart`}])
  expect(project.sh('git status --porcelain')).toBe('')

  await project.cli('archive')
  expect(project.read(`${home}/archive/cart/spec/cart.md`)).toBe('# Cart\n')
  expect(project.read(`${home}/archive/cart/PROGRESS.md`)).toContain(entry)
  expect(project.read(`${home}/archive/cart/implementation.json`)).toContain('Add items')
  expect(project.read(`${home}/PROGRESS.md`)).toBe('# Progress\n\n## pay\n')
  expect((await project.cli('build')).exitCode).toBe(0)
  expect(project.statuses()).toEqual(['completed'])
  expect(project.has(`${home}/specs/cart.md`)).toBe(false)

  await project.cli('archive')
  expect(JSON.parse(project.read(planFile))).toMatchObject({specs: [], archived: [{id: 'cart'}, {id: 'pay'}]})
})

test('archived ids are not given out again', async () => {
  const project = finishedCart({plannedIds: ['added-1']})
  await project.cli('archive')
  project.write(`${home}/specs/cart.md`, '# Another cart\n')
  expect((await project.cli('plan --dry-run')).stdout).toContain('cart-v2')
  expect((await project.cli('task add More')).stdout).toContain('added-2')
})

test('a changed spec stays', async () => {
  const project = finishedCart({sourceHash: 'of an earlier text'})
  expect(JSON.parse((await project.cli('archive --json')).stdout)).toMatchObject({archived: [], changed: ['cart']})
  expect(project.sh('git status --porcelain')).toBe('')
})

test('a spec folder moves whole, and a file outside the specs folder stays', async () => {
  const folder = finishedCart({id: 'cart', file: 'specs/shop'})
  folder.sh(`rm ${home}/specs/cart.md`)
  await folder.write(`${home}/specs/shop/spec.md`, '# Shop').write(`${home}/specs/shop/notes.md`, 'n').cli('archive')
  expect(folder.read(`${home}/archive/cart/spec/shop/notes.md`)).toBe('n')

  const outside = finishedCart({file: 'README.md'})
  outside.sh(`rm ${home}/specs/cart.md`)
  await outside.cli('archive')
  expect(outside.read(`${home}/archive/cart/spec/README.md`)).toBe(outside.read('README.md'))
})

test('it overwrites nothing, and completes a move that was cut short before the plan was written', async () => {
  const project = finishedCart().write(`${home}/archive/cart/implementation.json`, 'older')
  await project.cli('archive')
  const plan = project.read(planFile)
  project.sh(`git checkout -q ${planFile}`)
  await project.cli('archive')
  expect(project.read(planFile)).toBe(plan)
  expect(project.read(`${home}/archive/cart/implementation.json`)).toBe('older')
  expect(project.read(`${home}/archive/cart.2/PROGRESS.md`)).toContain(entry)
})

test('it is refused during a run and after a crash', async () => {
  const project = finishedCart().script({'*': {sh: 'touch ../started', say: null, hang: true}})
  const build = project.cli('build')
  await project.waitFor('../started')
  expect(await project.cli('archive')).toMatchObject({exitCode: 2, stderr: expect.stringContaining('is running')})
  const recovery = '.git/ralph-wiggum/project/unfinished.json'
  const unfinished = project.read(recovery)
  await project.cli('stop')
  await build
  project.write(recovery, unfinished)
  expect(await project.cli('archive')).toMatchObject({exitCode: 2, stderr: expect.stringContaining('crashed')})
  expect(project.has(`${home}/archive`)).toBe(false)
})
