import {expect, test} from 'vitest'
import {plannedProject} from '../../support/scratch'
import {needProgram, runWithAgent} from './harness'

test('with --goal, the real claude lands a task in its goal mode', async (context) => {
  needProgram('claude', context)
  const scratch = plannedProject([{id: 'a'}])
  const build = await runWithAgent(
    scratch,
    'claude',
    ['build', '--goal'],
    [
      {when: '"hook_event_name":"Stop"', sh: '', say: '{"ok": true, "reason": "It gave a marker."}'},
      {when: 'Stop hook is now active', sh: 'echo goal > seen.txt'},
    ],
  )
  expect(build.exitCode, build.all).toBe(0)
  expect(scratch.sh('git show HEAD:seen.txt')).toBe('goal')
})
