import {expect, test} from 'vitest'
import {plannedProject} from '../../support/scratch'
import {needProgram, runWithAgent} from './harness'

test.for(['gemini', 'qwen'])('the real %s takes no @word in a task for a file', async (agent, context) => {
  needProgram(agent, context)
  const description = 'Tell ann@example.com of @notes.txt and `@param`.'
  const scratch = plannedProject([{id: 'a', description}])
    .write('notes.txt', 'The body of a file')
    .write('docs/param.md', 'The body of a file')
    .commit()
  const build = await runWithAgent(
    scratch,
    agent,
    ['build'],
    [
      {when: 'The body of a file', sh: 'echo expanded > seen.txt'},
      {when: description.replaceAll('@', '\\@'), sh: 'echo text > seen.txt'},
    ],
  )
  expect(build.exitCode, build.all).toBe(0)
  expect(scratch.sh('cat seen.txt')).toMatch(/^text/)
})
