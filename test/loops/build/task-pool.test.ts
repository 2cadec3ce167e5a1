import {expect, it} from 'vitest'
import {TaskPool} from '../../../src/loops/build/task-pool'

it.each([
  [['cap', 'stuck'], 'cap'],
  [['cap', 'stopped'], 'stopped'],
  [['stopped', 'cannot-park'], 'cannot-park'],
  [['cannot-park', 'stopped', undefined], 'cannot-park'],
])('tasks that end with %j end the run as %s', async (reasons, expected) => {
  const pool = new TaskPool({windingDown: false, whilePaused: async () => {}}, () => reasons.length)
  for (const [index, reason] of reasons.entries()) pool.start(`t${index}`, async () => reason && {reason, message: ''})
  expect((await pool.drain()).reason).toBe(expected)
})
