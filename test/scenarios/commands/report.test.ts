import {expect, test} from 'vitest'
import {hostile, journalOf, projectAfterNight} from '../../support/night'
import {started} from '../../support/run-events'
import {plannedProject} from '../../support/scratch'

const reportOf = async (project, flags = '') => JSON.parse((await project.cli(`report --json${flags}`)).stdout)

test('reports the last build that made attempts, and leaves the tree clean', async () => {
  const project = plannedProject(['a', 'b', 'c']).script({
    b: {say: '<TASK_BLOCKED reason="No key">'},
    c: {say: '<TASK_QUESTION>Which bank?</TASK_QUESTION>'},
  })
  await project.cli('build')
  const night = (await project.status()).run.id
  await project.cli('build')
  const idle = (await project.status()).run.id
  expect(idle).not.toBe(night)

  const report = await reportOf(project)
  expect(report.run).toMatchObject({id: night, state: 'ended', tokens: 360, costUsd: 0.75})
  expect(report.tasks.map(({result}) => result)).toEqual(['done', 'blocked', 'question'])
  expect(project.sh(`git show --name-only ${report.tasks[0].commit}`)).toContain('a.txt')
  expect(report.tasks[0].files).toContain('a.txt')
  expect(report.needs.map(({reason, commands}) => [reason, commands[0]])).toEqual([
    ['Which bank?', 'ralph-wiggum-cli answer c "…"'],
    ['No key', 'ralph-wiggum-cli task retry b'],
  ])
  expect((await reportOf(project, ` --run ${idle}`)).attempts).toEqual([])
  expect((await project.cli('report')).stdout).toBe('Wrote .ralph-wiggum/logs/report.html')
  expect(project.sh('git status --porcelain')).toBe('')

  await project.cli('task skip b')
  expect((await reportOf(project)).needs.map(({taskId}) => taskId)).toEqual(['c'])
  await project.cli('answer c Ours')
  expect((await reportOf(project)).needs.map(({commands}) => commands)).toEqual([['ralph-wiggum-cli build']])
})

test('tells overlapping attempts apart, and measures waits', async () => {
  const {attempts, waits, tasks, needs} = await reportOf(projectAfterNight())
  expect(attempts.map(({worker, cause, gates}) => [worker, cause, gates.map(({passed}) => passed)])).toEqual([
    [1, 'gate', [false]],
    [2, 'crash', []],
    [1, null, [true]],
    [1, null, []],
  ])
  expect(waits.map(({kind, durationMs}) => `${kind} ${durationMs / 60_000}`)).toEqual(['limit 30', 'pause 5'])
  expect(tasks[0]).toMatchObject({durationMs: 39 * 60_000, tokens: 2000, costUsd: 1})
  expect(needs[0].commands[0]).toBe(`ralph-wiggum-cli task retry 'b'\\''s'`)
})

test('a crashed run needs the user', async () => {
  const project = plannedProject().write(journalOf('r'), `${JSON.stringify(started())}\n`)
  await project.cli('report --format md')
  expect(project.read('.ralph-wiggum/logs/report.md')).toMatch(/The run crashed[\s\S]*`ralph-wiggum-cli build`/)
})

test('markup and escapes stay text in Markdown', async () => {
  const project = projectAfterNight(hostile)
  await project.cli('report -o night.md')
  const page = project.read('night.md')
  expect(page).toContain('\\$(touch pwned) \\{\\{project\\}\\}')
  expect(page).not.toContain('\u001b')
  const markup = page.replace(/\\.|``` .*? ```/g, '')
  expect(markup).not.toMatch(/<|\{\{|\$\(|^# heading/m)
  expect(markup.match(/!\[.*/g)).toEqual(['![cart (1).png](.ralph-wiggum/logs/night/cart%20%281%29.png)'])
})

test('--open hands the page to the desktop, and not the bot token', async () => {
  const project = projectAfterNight()
  for (const name of ['open', 'wslview', 'xdg-open']) {
    project.write(
      `../bin/${name}`,
      '#!/bin/sh\necho "$1$RALPH_TELEGRAM_BOT_TOKEN" > ../opening && mv ../opening ../opened\n',
      0o755,
    )
  }
  project.env.RALPH_TELEGRAM_BOT_TOKEN = '123:secret'
  await project.cli(['report', '--open', '-o', 'out/$(a) b.html'])
  await project.waitFor('../opened')
  expect(project.read('../opened')).toBe(`${project.dir}/out/$(a) b.html\n`)
})

test('--run takes the start of an id', async () => {
  const project = projectAfterNight()
  const [whole, start] = [await reportOf(project, ' --run night'), await reportOf(project, ' --run nig')]
  expect(start.attempts).toEqual(whole.attempts)
})

test('says what to do when there is no such run', async () => {
  expect(await plannedProject().cli('report')).toMatchObject({exitCode: 2, all: expect.stringContaining('no run')})
  const unknown = await projectAfterNight().cli('report --run ../night')
  expect(unknown).toMatchObject({exitCode: 2, all: expect.stringContaining('one of night')})
})
