import {expect, it} from 'vitest'
import {requireProject} from '../../src/project/locate'
import {liveHolder, withEditLock} from '../../src/project/lock'
import {plannedProject} from '../support/scratch'

it('holds the lock only during an edit, even one that is refused', () => {
  const project = requireProject(plannedProject().dir)
  expect(withEditLock(project, () => liveHolder(project)?.pid)).toBe(process.pid)
  expect(liveHolder(project)).toBeUndefined()
  expect(() => withEditLock(project, () => JSON.parse('{'))).toThrow(SyntaxError)
  expect(liveHolder(project)).toBeUndefined()
})
