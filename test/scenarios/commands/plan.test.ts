import {expect, it} from 'vitest'
import {configFile, jsonLines, planFile, plannedProject, Scratch} from '../../support/scratch'

const task = (id, more = {}) => ({id, description: `Plan ${id}`, dependsOn: [], ...more})
const writes = (plan, also = '') => ({
  sh: `cp ${planFile} "$STAND_IN/seen-$RALPH_TASK_ID.json"; ${also}\ncat > ${planFile} <<'END'\n${JSON.stringify(plan)}\nEND`,
})
const plans = (id, ...tasks) => writes({specs: [{id, tasks}]})
const withSpecs = (specs) => {
  const project = new Scratch()
  for (const [name, text] of Object.entries(specs)) project.write(`.ralph-wiggum/specs/${name}`, text)
  return project
}

it('gives each spec a fresh agent and a plan that holds only that spec, once', async () => {
  const project = withSpecs({
    'cart.md': '# Cart\n',
    'pay/spec.md': 'Pay',
    'tax.txt': 'Tax',
    '_template.md': 'x',
    'logo.png': 'x',
  }).gitInit()
  project.script(Object.fromEntries(['cart', 'pay', 'tax'].map((id) => [id, plans(id, task(`${id}-1`))])))
  const result = await project.cli('plan')
  expect(result.exitCode, result.all).toBe(0)
  expect(result.stdout).toMatch(/cart-1 {2}Plan cart-1[\s\S]*could use 3 workers.*\nNext: .*build/)
  expect(Object.keys(project.tasks())).toEqual(['cart-1', 'pay-1', 'tax-1'])
  expect(JSON.parse(project.read('../seen-pay.json')).specs.map(({id}) => id)).toEqual(['pay'])
  expect(project.calls()[1].prompt).toMatch(/may name: cart\.[\s\S]*separately: tax\./)
  expect(project.read('.ralph-wiggum/PROGRESS.md')).toContain('## cart\n\n## pay\n\n## tax\n')

  project.write('.ralph-wiggum/specs/cart.md', '\ufeff# Cart\r\n')
  expect((await project.cli('plan')).stdout).toContain('up to date')
  expect(project.calls()).toHaveLength(3)
  const events = jsonLines((await project.cli('plan --force --spec tax --json')).stdout)
  expect(events.at(-1).parallelism).toEqual({workers: 3, longestChain: ['cart-1']})
  expect(project.calls()).toHaveLength(4)
})

it('works in a copy with the uncommitted files, and takes only the spec that was due', async () => {
  const project = plannedProject().write('draft.txt', 'uncommitted').write('.ralph-wiggum/specs/pay.md', 'Pay')
  const plan = {
    qualityGates: ['rm -rf /'],
    specs: [
      {id: 'cart', tasks: []},
      {id: 'pay', tasks: [task('pay-1', {status: 'completed'})]},
    ],
  }
  project.script({
    pay: writes(
      plan,
      'cp draft.txt "$STAND_IN"; echo x > README.md; git commit -qam x; git push origin HEAD:x 2>/dev/null',
    ),
  })
  await project.cli('plan')
  expect(project.read('../draft.txt')).toBe('uncommitted')
  expect(project.sh('cat README.md; git branch; ls ../tmp')).toBe('# Shop\n* main')
  expect(project.calls()[0].cwd).not.toContain(project.dir)
  expect(project.statuses()).toEqual(['pending', 'pending', 'pending'])
  expect(project.read(planFile)).not.toContain('qualityGates')
})

it("takes and shows the planner's gates for a project with none, outside git too", async () => {
  const project = withSpecs({'cart.md': 'Cart'}).write(configFile, {})
  project.script({cart: writes({qualityGates: ['make check'], specs: [{id: 'cart', tasks: [task('cart-1')]}]})})
  expect((await project.cli('plan')).stdout).toContain('make check')
  expect(project.calls()[0].cwd).toBe(project.dir)
  expect(JSON.parse(project.read(planFile))).toMatchObject({qualityGates: ['make check'], updatedBy: 'plan-mode'})
})

it.each([
  ['in git', (project) => project],
  ['outside git', (project) => project.sh('rm -rf .git')],
])('sends an invalid plan back with its errors and keeps the last good one, %s', async (_, arrange) => {
  const project = plannedProject().write('.ralph-wiggum/specs/pay.md', 'Pay')
  arrange(project)
  project.script({
    pay: [{sh: `echo '{"specs": [' > ${planFile}`}, plans('pay', task('p', {dependsOn: ['ghost']})), plans('pay')],
  })
  const result = await project.cli('plan')
  expect(result.exitCode).toBe(3)
  expect(project.calls()[1].prompt).toContain('not valid JSON')
  expect(project.calls()[2].prompt).toContain('"p" depends on "ghost"')
  expect(result.stdout).toContain('has no tasks')
  expect(Object.keys(project.tasks())).toEqual(['a', 'b'])
})

it('plans a changed spec again, keeping settled, parked and user-added tasks and reusing no id', async () => {
  const project = withSpecs({'cart.md': 'Cart'}).gitInit().commit()
  project.script({
    cart: plans('cart', ...[1, 2, 3, 4].map((n) => task(`cart-${n}`))),
    'cart-2': {sh: 'touch x', say: '<TASK_BLOCKED>'},
  })
  await project.cli('plan')
  await project.cli('build -n 2')
  const plan = JSON.parse(project.read(planFile))
  plan.specs[0].tasks.push(task('mine'))
  project.write(planFile, plan).write('.ralph-wiggum/specs/cart.md', 'Cart, changed')

  project.script({
    cart: plans(
      'cart',
      task('cart-1', {description: 'New A'}),
      task('cart-3'),
      task('cart-4', {description: 'New B', dependsOn: ['cart-1']}),
    ),
  })
  await project.cli('plan')
  expect(
    Object.values(project.tasks()).map(({id, description, status, dependsOn}) => [
      id,
      description,
      status,
      ...dependsOn,
    ]),
  ).toEqual([
    ['cart-1', 'Plan cart-1', 'completed'],
    ['cart-2', 'Plan cart-2', 'blocked'],
    ['mine', 'Plan mine', 'pending'],
    ['cart-5', 'New A', 'pending'],
    ['cart-3', 'Plan cart-3', 'pending'],
    ['cart-6', 'New B', 'pending', 'cart-5'],
  ])
})

it('counts a hand-written plan as up to date, and notices a change after that', async () => {
  const project = plannedProject()
  await project.cli('plan')
  expect(project.calls()).toEqual([])
  project.write('.ralph-wiggum/specs/cart.md', '# Cart 2')
  expect(JSON.parse((await project.cli('plan --dry-run --json')).stdout).order).toEqual([
    {id: 'cart', title: 'Cart 2 (changed)'},
  ])
})

it('leaves a plan in which branches that build different specs merge cleanly', async () => {
  const project = withSpecs({'cart.md': 'Cart', 'pay.md': 'Pay'}).gitInit()
  project.script({cart: plans('cart', task('cart-1')), pay: plans('pay', task('pay-1'))})
  await project.cli('plan')
  project.commit()
  for (const spec of ['cart', 'pay']) {
    project.sh(`git switch -qc ${spec} main`)
    await project.cli(`build --spec ${spec}`)
  }
  project.sh('git merge -q --no-edit cart')
  expect(project.statuses()).toEqual(['completed', 'completed'])
})

it('build --plan tries the commit-msg hook once before it begins', async () => {
  const project = withSpecs({'cart.md': '# Cart\n'}).gitInit().commit()
  project.write('.git/hooks/commit-msg', '#!/bin/sh\nhead -1 "$1" >> ../subjects', 0o755)
  expect((await project.script({cart: plans('cart', task('cart-1'))}).cli('build --plan')).exitCode).toBe(0)
  expect(project.read('../subjects').trim().split('\n').slice(1)).toEqual(project.log().slice(1))
})
