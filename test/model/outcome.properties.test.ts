import fc from 'fast-check'
import {expect, test} from 'vitest'
import {decide, errorHash, reasonOf, rejected} from '../../src/model/outcome'
import {holds} from '../support/seeded'

const causeKind = fc.constantFrom(
  ...['gate', 'hook', 'no-signal', 'no-change', 'crash', 'timeout', 'context', 'invalid-plan', 'tree', 'denied'],
)
const withReason = (...kinds: string[]) => fc.record({kind: fc.constantFrom(...kinds), reason: fc.string()})
const rejection = fc.tuple(causeKind, fc.string(), fc.string()).map((parts) => rejected(...parts))
const setback = withReason('errored', 'limited', 'unavailable')
const ending = fc.oneof(fc.constantFrom({kind: 'verified'}, {kind: 'interrupted'}), withReason('blocked', 'question'))
const tries = fc.integer({min: 1, max: 6})

/** The next step with tries left, and with none. */
const table = {
  verified: ['complete', 'complete'],
  rejected: ['retry', 'fail'],
  blocked: ['block', 'block'],
  question: ['block', 'block'],
  errored: ['back-off', 'back-off'],
  limited: ['change-agent', 'change-agent'],
  unavailable: ['change-agent', 'change-agent'],
  interrupted: ['leave', 'leave'],
}

test('each outcome takes its row of the table, and its reason goes with it', () => {
  holds(
    fc.property(fc.oneof(rejection, setback, ending), fc.integer({min: -1, max: 4}), (outcome, triesLeft) => {
      const step = decide(outcome, triesLeft)
      const reason = outcome.cause?.summary ?? outcome.reason
      expect(step.kind).toBe(table[outcome.kind][triesLeft >= 1 ? 0 : 1])
      expect(step.cause).toEqual(outcome.cause)
      expect(step.cause?.summary ?? step.setback?.reason ?? step.reason).toBe(reason)
      expect(step.isQuestion ?? false).toBe(outcome.kind === 'question')
      expect(reasonOf(outcome)).toBe(reason)
    }),
  )
})

test('a task fails at its last allowed rejection and no sooner, however many setbacks come between', () => {
  holds(
    fc.property(fc.array(fc.oneof(rejection, setback)), ending, tries, (earlier, last, allowed) => {
      let spent = 0
      const steps = [...earlier, last].map((outcome) => {
        const step = decide(outcome, allowed - spent - 1)
        if (step.kind === 'retry') spent += 1
        return step
      })
      const verdict = steps.find(({kind}) => !['retry', 'back-off', 'change-agent'].includes(kind))
      const fatal = earlier.filter(({kind}) => kind === 'rejected')[allowed - 1]
      expect(verdict).toMatchObject(fatal ? {kind: 'fail', cause: fatal.cause} : {kind: table[last.kind][0]})
    }),
  )
})

test('two failures are the same error exactly when they differ only in numbers', () => {
  const word = fc.constantFrom('cart', 'price', 'failed')
  const number = fc.nat().map((value) => value / 100)
  const output = fc.array(fc.tuple(word, number), {minLength: 1, maxLength: 2})
  const hash = (pairs) => errorHash({kind: 'gate', summary: 'The gate failed', detail: pairs.flat().join(' ')})
  const words = (pairs) => pairs.map(([text]) => text).join()
  holds(fc.property(output, output, (a, b) => (hash(a) === hash(b)) === (words(a) === words(b))))
})
