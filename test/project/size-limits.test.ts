import {truncateSync} from 'node:fs'
import {join} from 'node:path'
import {expect, it} from 'vitest'
import {parseLayer} from '../../src/project/config'
import {parsePlanShape} from '../../src/project/plan-store'
import {configFile, planFile, plannedProject} from '../support/scratch'

it.each([planFile, configFile])('refuses %s unread when it is too large', async (file) => {
  const project = plannedProject()
  // Sparse, and more than Node can read into one string.
  truncateSync(join(project.dir, file), 3e9)
  const {exitCode, stderr} = await project.cli('build')
  expect(stderr).toContain(`${file} is 3000 MB, and the limit is 20 MB.`)
  expect(exitCode).toBe(2)
})

it('takes 50,000 tasks, and refuses one more before validating any', () => {
  const tasks = Array.from({length: 50_000}, (_, id) => ({id, title: 'T'}))
  const parse = (...specs) => parsePlanShape({name: 'plan', text: JSON.stringify({specs})})
  expect(parse({id: 'a', tasks}).specs[0].tasks).toHaveLength(50_000)
  expect(() => parse({id: 'a', tasks}, {tasks: [{}]})).toThrow('plan has 50,001 tasks, and the limit is 50,000.')
})

it('names only the first few of many unknown keys', () => {
  const text = JSON.stringify(Object.fromEntries(Array.from({length: 500}, (_, index) => [`key${index}`, 1])))
  expect(parseLayer({name: 'config', text}).warnings.slice(10)).toEqual(['config: 500 unknown keys in all.'])
})
