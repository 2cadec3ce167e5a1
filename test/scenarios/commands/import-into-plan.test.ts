import {expect, it} from 'vitest'
import {plannedProject} from '../../support/scratch'

it('a checkbox list that was built and archived is not imported a second time', async () => {
  const project = plannedProject([]).write('todo.md', '- [x] Old\r\n- [ ] New\r\n').commit()
  expect((await project.cli('import todo.md')).exitCode).toBe(0)
  await project.cli('build')
  expect(project.log().slice(2)).toEqual(['chore: update the plan', 'feat: new'])
  await project.cli('archive')
  expect((await project.cli('import todo.md')).stderr).toContain('was built and archived')
  expect(project.statuses()).toEqual([])
})

it('an empty list of dependencies is not imported as a missing one', async () => {
  const project = plannedProject([]).write('prd.json', [
    {id: 'x', title: 'X', passes: false, dependsOn: []},
    {id: 'y', title: 'Y', passes: false},
  ])
  await project.cli('import prd.json')
  expect(Object.values(project.tasks()).map(({dependsOn}) => dependsOn)).toEqual([[], undefined])
})
