import {expect, it} from 'vitest'
import {plannedProject} from '../../support/scratch'

const logs = '.ralph-wiggum/logs'

it('keeps the logs of the newest runs, every journal, and all that is not a log', async () => {
  const project = plannedProject(['a', 'b', 'c'], {logs: {keepRuns: 2}})
  const kept = ['notes/mine.txt', '20200101-000000-000aaaaaa', '20200102-000000-000aaaaaa/undone/config.json']
  for (const path of [...kept, '20200102-000000-000aaaaaa/1.stdout.log']) project.write(`${logs}/${path}`, 'text')
  const ids = []
  for (const _ of 'abc') ids.push(JSON.parse((await project.cli('build --once --json')).stdout.split('\n')[0]).runId)
  // Has nothing to do, so it does not count.
  expect((await project.cli('build')).exitCode).toBe(0)

  expect(ids.map((id) => project.has(`${logs}/${id}`))).toEqual([false, true, true])
  expect(kept.filter((path) => !project.has(`${logs}/${path}`))).toEqual([])
  expect(project.has(`${logs}/20200102-000000-000aaaaaa/1.stdout.log`)).toBe(false)
  expect(project.has(`.git/ralph-wiggum/project/runs/${ids[0]}/journal.jsonl`)).toBe(true)
})
