import {join} from 'node:path'
import {expect, inject, test} from 'vitest'
import {cronLine} from '../../../src/schedulers/cron'
import {oddWords, ofSameUser, privateCron} from '../../support/schedulers'
import {plannedProject, Scratch} from '../../support/scratch'

test('cron starts two projects, which take turns, and both nights are in the overviews', async (context) => {
  const shop = plannedProject(['a', 'b'])
  const blog = ofSameUser(shop, plannedProject(['c'], {projectName: 'blog'}))
  const cron = privateCron(context, shop, blog)
  const state = join(shop.root, `state 100% $HOME it's "ö"`)
  const order = join(shop.root, 'order')
  for (const [name, project] of Object.entries({shop, blog})) {
    project.env.XDG_STATE_HOME = state
    const added = await cron.inside(project, 'node', inject('bin'), ...'schedule add 23:30 -- --max-time 6h'.split(' '))
    expect(added.exitCode, added.all).toBe(0)
    project.script({'*': {sh: `echo ${name} >> '${order}'; touch "$RALPH_TASK_ID.txt"`}})
  }
  expect((await cron.inside(shop, 'crontab', '-l')).stdout.match(/^30 23 \* \* \* /gm)).toHaveLength(2)

  await cron.start()
  const json = async (...words: string[]) => JSON.parse((await shop.cli([...words, '--json'], {cwd: shop.root})).stdout)
  const nights = () => shop.sh('cat "$XDG_STATE_HOME"/ralph-wiggum/schedules/nights/*.json 2>/dev/null || true')
  await expect.poll(() => nights().match(/endedAt/g), {interval: 500}).toHaveLength(2)

  const ran = {lastNight: {outcome: 'ran', exitCode: 0}}
  const listed = await cron.inside(shop, 'node', inject('bin'), 'schedule', 'list', '--json')
  expect(JSON.parse(listed.stdout)).toMatchObject([ran, ran])
  expect(['shop\nshop\nblog\n', 'blog\nshop\nshop\n']).toContain(shop.read('../order'))
  expect(shop.git('ls-tree', '--name-only', 'ralph/work/main')).toContain('b.txt')
  expect([shop.log(), blog.log()]).toEqual([['start'], ['start']])

  const {projects} = await json('status', '--all')
  expect(projects.toSorted((a, b) => a.project.localeCompare(b.project))).toMatchObject([
    {project: 'blog', counts: {completed: 1}, run: {endReason: 'done'}, needs: [{kind: 'unmerged'}]},
    {project: 'shop', counts: {completed: 2}, run: {endReason: 'done'}, needs: [{kind: 'unmerged'}]},
  ])
  expect((await json('stats', '-C', shop.dir)).total).toMatchObject({landed: 2, attempts: 2, costUsd: 0.5})
  expect((await json('stats', '-C', blog.dir)).total).toMatchObject({landed: 1, attempts: 1, costUsd: 0.25})
})

test('cron hands each word on as it was given', async (context) => {
  const user = new Scratch()
  const cron = privateCron(context, user)
  const command = ['/bin/sh', '-c', 'printf "%s\\n" "$@" > part && mv part words', 'sh', ...oddWords]
  user.write('table', cronLine({name: 'ralph-wiggum-words', time: '07:05', command}))
  expect(await cron.inside(user, 'crontab', 'table')).toMatchObject({exitCode: 0})
  await cron.start()
  await user.waitFor('../home/words')
  expect(user.read('../home/words').trimEnd().split('\n')).toEqual(oddWords)
})
