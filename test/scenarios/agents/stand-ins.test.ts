import {fileURLToPath} from 'node:url'
import {describe, expect, test} from 'vitest'
import {jsonLines, plannedProject} from '../../support/scratch'

function projectWith(id: string) {
  const project = plannedProject(['a'], {limits: {attemptsPerTask: 1}})
  project.env[`RALPH_${id.toUpperCase()}_BINARY`] = fileURLToPath(
    new URL(`../../support/${id}-stand-in.js`, import.meta.url),
  )
  return project
}

describe.each([
  ['amp', 'high', 'AMP_API_KEY', 'amp login', {inputTokens: 220, cachedTokens: 100, outputTokens: 40}],
  ['cursor', 'gpt-5', 'CURSOR_API_KEY', 'cursor-agent login', {inputTokens: 300, cachedTokens: 0, outputTokens: 40}],
])('a stand-in for %s, written from its docs', (id, model, key, login, usage) => {
  test('gets the prompt and the model, and lands a task', async () => {
    const project = projectWith(id)
    const {exitCode, stdout, all} = await project.cli(`build --json --agent ${id} --model ${model}`, {
      env: {[key]: 'dummy'},
    })
    expect(exitCode, all).toBe(0)
    expect(project.statuses()).toEqual(['completed'])
    expect(project.sh('git show HEAD:work.txt')).toMatch(new RegExp(`^${model}\n.*Build a`, 's'))
    expect(jsonLines(stdout).map((event) => event.usage)).toContainEqual({...usage, costUsd: null})
  })

  test('with no key, ends the run and says how to log in', async () => {
    const project = projectWith(id)
    const {exitCode, all} = await project.cli(`build --agent ${id}`)
    expect(exitCode, all).toBe(5)
    expect(all).toContain(login)
    expect(project.statuses()).toEqual(['pending'])
  })
})

test("cursor's rejected call is named as the cause", async () => {
  const project = projectWith('cursor')
  const {all} = await project.cli('build --agent cursor --no-allow-all', {env: {CURSOR_API_KEY: 'dummy'}})
  expect(all).toContain('calls to shell were denied')
  expect(project.statuses()).toEqual(['failed'])
})
