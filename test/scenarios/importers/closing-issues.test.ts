import {expect, test} from 'vitest'
import {planFile, plannedProject} from '../../support/scratch'

test("only the commit of an issue's last open task closes it, and no other issue", async () => {
  const project = plannedProject()
  const task = (id: string, title = id, status = 'pending') => ({id, title, status})
  const specs = [
    {id: 'github-issue-12', tasks: [task('a'), task('b', 'Trim names, fixes #99'), task('c', 'c', 'skipped')]},
    {id: 'cart-12', tasks: [task('d')]},
  ]
  project.write(planFile, {specs}).commit()

  expect((await project.cli('build')).exitCode).toBe(0)

  const log = (grep: string, format: string) => project.sh(`git log -i -E --grep='${grep}' --format='${format}'`).trim()
  expect(log('closes', '%(trailers:key=Ralph-Task,valueonly)')).toBe('b')
  expect(log('closes', '%B')).toMatch(/^feat.*fixes \(see #99\)\n\nDid the work\.\n\nCloses #12\n\nRalph-Task: b\n/)
})
