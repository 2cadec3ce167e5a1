import {expect, it} from 'vitest'
import {nearMisses} from '../../src/project/near-misses'

const meantBy = (task: object) => nearMisses({specs: [{tasks: [task]}]}).map(({message}) => message.split('"')[1])

it.each([
  ['dependencies', 'dependsOn'],
  ['depends_on', 'dependsOn'],
  ['blocked-by', 'dependsOn'],
  ['acceptanceCritera', 'acceptanceCriteria'],
  ['Status', 'status'],
  ['stauts', 'status'],
  ['titel', 'title'],
])('takes %s for a slip of %s', (key, meant) => {
  expect(meantBy({[key]: 1})).toEqual([meant])
})

it("says nothing of the user's own keys, or of a key beside ours", () => {
  expect(meantBy({notes: 1, owner: 1, time: 1, tests: 1, story: 1, createdAt: 1, howToVerify: 1})).toEqual([])
  expect(meantBy({dependsOn: [], dependencies: ['lodash']})).toEqual([])
})

it('looks at the plan and its specs too', () => {
  const paths = nearMisses({gates: [], specs: [{task: []}]}).map(({path}) => path)
  expect(paths).toEqual([['gates'], ['specs', 0, 'task']])
})
