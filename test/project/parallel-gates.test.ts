import {expect, it} from 'vitest'
import {parallelGates} from '../../src/project/parallel-gates'

it('gates as many trees at once as the config says, or else as half of the cores', () => {
  expect([1, 2, 3, 4, 8, 16].map((cores) => parallelGates({limits: {}}, cores))).toEqual([1, 2, 2, 2, 4, 8])
  expect(parallelGates({limits: {parallelGates: 1}}, 16)).toBe(1)
})
