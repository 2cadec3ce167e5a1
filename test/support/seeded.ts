import fc from 'fast-check'

/** Checks a property on the same cases every time. `RALPH_TEST_SEED` picks others. */
export function holds<Values>(property: fc.IProperty<Values>, numRuns = 1000) {
  fc.assert(property, {seed: Number(process.env.RALPH_TEST_SEED ?? 1), numRuns})
}
