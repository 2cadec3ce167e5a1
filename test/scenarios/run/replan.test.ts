import {expect, test} from 'vitest'
import {planFile, plannedProject} from '../../support/scratch'
import {TelegramMock} from '../../support/telegram-mock'

const oneTry = {limits: {attemptsPerTask: 1}}
const answers = [{question: 'Euros or cents?', answer: 'Cents'}]
const fails = {
  sh: 'echo half a cart > half.txt; touch broken',
  say: '<ASSUMPTION>Cents</ASSUMPTION>\nI suspect the rounding.\n<TASK_DONE>',
}

/** A planner's turn. `edit` has the `plan`, the first spec's `tasks`, `task(id)` and `part(id, more)`. */
const plans = (edit: string) => ({
  node: `const fs = require('fs'), plan = JSON.parse(fs.readFileSync('${planFile}', 'utf8')), {tasks} = plan.specs[0]
    const task = (id) => plan.specs.flatMap((spec) => spec.tasks).find((each) => each.id === id)
    const part = (id, more) => ({id, title: 'Build ' + id, ...more})
    ${edit}
    fs.writeFileSync('${planFile}', JSON.stringify(plan))`,
})
const split = `tasks.splice(tasks.indexOf(task('a')), 1, part('a1'), part('a2', {dependsOn: ['a1']}))`
const order = (scratch) => scratch.calls().map(({task, env}) => (env.RALPH_MODE === 'plan' ? `plan ${task}` : task))

test.each(['', ' --worktree --branch night', ' --parallel 2'])(
  'a failed task is replaced by parts that land, in build --replan%s',
  async (flags) => {
    const scratch = plannedProject(
      [
        {id: 'a', answers},
        {id: 'b', dependsOn: ['a']},
      ],
      oneTry,
    )
    const readsParked = `fs.writeFileSync(process.env.STAND_IN + '/parked', require('child_process').execSync('git show --first-parent ralph/parked/a'))`
    scratch.script({a: [fails, plans(`${readsParked}; ${split}`)]})
    const {exitCode, all} = await scratch.cli(`build --replan${flags}`)
    expect(exitCode, all).toBe(0)
    expect(all).toMatch(/the planner replaced it with 2 tasks\n.*a1.*\n.*a2/)
    expect(order(scratch)).toEqual(['a', 'plan a', 'a1', 'a2', 'b'])
    const [, planner, firstPart] = scratch.calls()
    expect(planner.prompt).toMatch(
      /a: Build a.*Decided: Cents.*How its tries failed.*broken.*I suspect the rounding.*ralph\/parked\/a/s,
    )
    expect(scratch.read('../parked')).toContain('+half a cart')
    expect(firstPart.prompt).toContain('git show --first-parent ralph/parked/a')
    const {specs} = JSON.parse(scratch.git('show', `${flags.includes('night') ? 'night' : 'HEAD'}:${planFile}`))
    expect(specs[0].tasks).toMatchObject([
      {id: 'a', status: 'skipped', replanned: true},
      {id: 'a1', status: 'completed', splitFrom: 'a'},
      {id: 'a2', status: 'completed', splitFrom: 'a'},
      {id: 'b', status: 'completed', dependsOn: ['a1', 'a2']},
    ])
    expect(scratch.git('status', '--porcelain')).toBe('')
  },
)

test('--task builds the parts and no more; the phone is told without ringing, and a later plan keeps the parts', async () => {
  const mock = await TelegramMock.start()
  const scratch = plannedProject(['a', 'b'], oneTry).write('.ralph-wiggum/config.local.json', mock.config({}))
  scratch.script({a: [fails, plans(split)], cart: plans(`plan.specs[0].tasks = [part('c')]`)})
  expect((await scratch.cli('build --replan --task a')).exitCode).toBe(0)
  expect(order(scratch)).toEqual(['a', 'plan a', 'a1', 'a2'])
  expect(mock.messages.filter(({silent}) => !silent)).toEqual([])
  expect(mock.messages.map(({text}) => text).join('\n')).toContain('replaced it with 2 tasks: Build a\na1: Build a1')
  const report = JSON.parse((await scratch.cli('report --json')).stdout)
  expect(report).toMatchObject({
    needs: [{title: 'Tasks are still open'}],
    tasks: [{result: 'replaced', replacedBy: ['a1', 'a2'], attention: []}, {}, {}],
  })

  await scratch.cli('report --output ../report.md')
  expect(scratch.read('../report.md')).toContain('The planner replaced it with `a1, a2`')

  await scratch.cli('task retry a2')
  expect((await scratch.cli('plan --force')).exitCode).toBe(0)
  expect(Object.keys(scratch.tasks())).toEqual(['a', 'a1', 'a2', 'c'])
})

test('a task that an unmerged branch has replaced is not paid for again', async () => {
  const scratch = plannedProject(['a'], oneTry).script({a: [fails, plans(split)]})
  await scratch.cli('build --replan --worktree')
  const {exitCode, all} = await scratch.cli('build')
  expect([exitCode, all]).toEqual([2, expect.stringContaining('has already built a')])
})

test('a task that lands beside the planner stays landed, whatever the draft says of it', async () => {
  const scratch = plannedProject(['a', {id: 'b', dependsOn: []}], oneTry)
  const untilLanded = `until git -C "${scratch.dir}" cat-file -e HEAD:b.txt; do sleep 0.1; done`
  const waits = `fs.writeFileSync(process.env.STAND_IN + '/planning', ''); require('child_process').execSync(${JSON.stringify(untilLanded)})`
  scratch.script({
    a: [fails, plans(`${waits}; task('b').description = 'Something else'; ${split}`)],
    b: {sh: 'until test -e "$STAND_IN/planning"; do sleep 0.1; done; echo work > b.txt'},
  })
  expect((await scratch.cli('build --replan --parallel 2')).exitCode).toBe(0)
  expect(scratch.tasks().b).toMatchObject({status: 'completed', description: 'Build b'})
  expect(scratch.statuses()).toEqual(['skipped', 'completed', 'completed', 'completed'])
})

test.each([
  ['a new blockedReason', plans(`task('a').blockedReason = 'Needs a key.'`), 'Needs a key.'],
  ['a blocked marker', {say: '<TASK_BLOCKED reason="Needs a key.">'}, 'Needs a key.'],
  ['no usable answer', plans('tasks.shift()'), 'The planner gave no usable answer'],
])('after %s the task stays failed, rings once and never goes to the planner again', async (_, planner, reason) => {
  const mock = await TelegramMock.start()
  const scratch = plannedProject(['a'], oneTry).write('.ralph-wiggum/config.local.json', mock.config({}))
  scratch.script({a: [fails, planner, fails]})
  expect((await scratch.cli('build --replan')).exitCode).toBe(3)
  expect(scratch.tasks().a).toMatchObject({status: 'failed', blockedReason: expect.stringContaining(reason)})
  const rung = mock.messages.filter(({silent}) => !silent).map(({text}) => text)
  expect(rung).toEqual([expect.stringContaining(reason), expect.stringContaining('needs you')])
  expect((await scratch.cli('build --replan --retry')).exitCode).toBe(3)
  expect(order(scratch)).toEqual(['a', 'plan a', 'a'])
})

test('parts are not split again, and the planner does not set the circuit breaker back', async () => {
  const scratch = plannedProject(['a', 'b', 'c'], oneTry).script({a: [fails, plans(split)], '*': fails})
  const {exitCode, all} = await scratch.cli('build --replan')
  expect([exitCode, order(scratch)]).toEqual([4, ['a', 'plan a', 'a1', 'b']])
  expect(all).toContain('3 tasks in a row failed')
})

test('after a cap, and after a kill during the replan, the next run asks the planner', async () => {
  const scratch = plannedProject(['a'], oneTry)
  const hangs = {...plans(`${split}; fs.writeFileSync(process.env.STAND_IN + '/planning', '')`), say: null, hang: true}
  scratch.script({a: [fails, hangs, plans(split)]})
  expect((await scratch.cli('build --replan --max-iterations 1')).exitCode).toBe(4)
  const killed = scratch.cli('build --replan')
  await scratch.waitFor('../planning')
  killed.kill('SIGKILL')
  await killed
  expect(scratch.statuses()).toEqual(['failed'])

  expect((await scratch.cli('build --replan')).exitCode).toBe(0)
  expect(order(scratch)).toEqual(['a', 'plan a', 'plan a', 'a1', 'a2'])
  expect(scratch.calls()[2].prompt).toMatch(/How its tries failed.*broken/s)
  expect(scratch.sh('ls "$TMPDIR"; git status --porcelain')).toBe('')
})

test('outside git the planner writes the plan in place, and only the split is kept', async () => {
  const scratch = plannedProject(['a', 'b'], {...oneTry, qualityGates: ['true']})
  scratch.sh('rm -rf .git')
  scratch.script({a: [{say: 'No idea.'}, plans(`task('b').status = 'skipped'; ${split}`)]})
  expect((await scratch.cli('build --replan')).exitCode).toBe(0)
  expect(scratch.statuses()).toEqual(['skipped', 'completed', 'completed', 'completed'])
})
