import fc from 'fast-check'
import {describe, expect, test} from 'vitest'
import {quoteMarkers, readSignal} from '../../src/model/markers'

const done = [
  'Added the route.\n\n<TASK_DONE>',
  'All tests pass. <TASK_DONE>',
  '**<TASK_DONE>**',
  '<TASK_DONE/>',
  '<TASK_DONE />',
  '`<TASK_DONE>`',
  '_<TASK_DONE>_',
  'It works! **<TASK_DONE>**\n',
  'Added the route.\r\n\r\n<TASK_DONE>\r\n',
  '<TASK_DONE>\n\nThe route is in src/cart.ts.',
  'Finished.\n\n```\n<TASK_DONE>\n```\n',
  'Finished.\n\n~~~text\n<TASK_DONE>\n~~~',
  'Finished.\n\n    <TASK_DONE>',
  'I ran:\n\n```sh\nnpm test\n```\n\n<TASK_DONE>',
  'I was told:\n> be brief\n\n<TASK_DONE>',
  'No need for <TASK_BLOCKED reason="x"> here.\n\n<TASK_DONE>',
  'No need for <TASK_BLOCKED reason="x"> here, as the page has its <a href="/cart">\n\n<TASK_DONE>',
  '<promise>DONE</promise>',
  '<promise>COMPLETE</promise>',
]

const silent = [
  '',
  'All done.',
  "I won't print <TASK_DONE> until the tests pass.",
  'Too early to say <TASK_DONE>',
  '<TASK_DONE> is what I will print later.',
  'Tests pass. <TASK_DONE>\nOr so I hoped.',
  '> <TASK_DONE>',
  '> All tests pass. <TASK_DONE>',
  'The rule says:\n\n"<TASK_DONE>"',
  'I will end with:\n\n```\n<TASK_DONE>\n```\n\nBut not yet.',
  'The file holds:\n\n```\nstep one\n<TASK_DONE>\n```',
  'The file holds:\n\n```\nstep one\n<TASK_DONE>',
  'The file holds:\n\n````md\n```\n<TASK_DONE>\n```\n````',
  'I will end with:\n\n    <TASK_DONE>\n\nBut not yet.',
  '    <TASK_DONE>\n\nThat is what I will end with.',
  'The file holds:\n\n    step one\n\n    <TASK_DONE>',
  'I would say <TASK_BLOCKED reason="no key"> if I were stuck.',
  '> <TASK_QUESTION>Which one?</TASK_QUESTION>',
  '<promise>ALMOST</promise>',
]

const blocked = [
  ['<TASK_BLOCKED reason="needs the "prod" key -> ask ops">', 'needs the "prod" key -> ask ops'],
  ["<TASK_BLOCKED reason='it's locked'>", "it's locked"],
  ['<TASK_BLOCKED reason=“no key”>', 'no key'],
  ['<TASK_BLOCKED reason="no key\nand no access"/>', 'no key\nand no access'],
  ['<TASK_BLOCKED>', 'The agent gave no reason.'],
  ['<TASK_BLOCKED reason="">', 'The agent gave no reason.'],
  ['<TASK_BLOCKED: no key>', 'no key'],
  ['<TASK_BLOCKED>no key</TASK_BLOCKED>', 'no key'],
  ['<TASK_BLOCKED>\nno key\n</TASK_BLOCKED>', 'no key'],
  ['I cannot go on. **<TASK_BLOCKED reason="no key">**', 'no key'],
  ['<promise>BLOCKED:why</promise>', 'why'],
  ['<TASK_DONE>\n<TASK_BLOCKED reason="no key">', 'no key'],
  ['<TASK_BLOCKED reason="no key">\n<TASK_DONE>', 'no key'],
]

const questions = [
  ['<TASK_QUESTION>Postgres or SQLite?</TASK_QUESTION>', 'Postgres or SQLite?'],
  ['<TASK_QUESTION>\nPostgres\nor SQLite?\n</TASK_QUESTION>\n<TASK_DONE>', 'Postgres\nor SQLite?'],
  ['<promise>DECIDE:Postgres or SQLite?</promise>', 'Postgres or SQLite?'],
]

describe('readSignal', () => {
  test.each(done)('%j is done', (message) => {
    expect(readSignal(message)).toEqual({kind: 'done'})
  })

  test.each(silent)('%j is no signal', (message) => {
    expect(readSignal(message)).toBeUndefined()
  })

  test.each(blocked)('%j is blocked', (message, reason) => {
    expect(readSignal(message)).toEqual({kind: 'blocked', reason})
  })

  test.each(questions)('%j is a question', (message, reason) => {
    expect(readSignal(message)).toEqual({kind: 'question', reason})
  })
})

describe('quoteMarkers', () => {
  test('quotes only the lines that would count', () => {
    expect(quoteMarkers('Say <TASK_DONE> at the end:\n<TASK_DONE>\nThanks.')).toBe(
      'Say <TASK_DONE> at the end:\n> <TASK_DONE>\nThanks.',
    )
  })

  test.each(silent)('leaves %j as it is', (prompt) => {
    expect(quoteMarkers(prompt)).toBe(prompt)
  })

  test('leaves no signal in any mixture of messages', () => {
    const fragments = ['```', '    ', 'Fine.', '<TASK_BLOCKED reason="', '">', '<TASK_QUESTION>', '</TASK_QUESTION>']
    const signals = [...blocked, ...questions].map(([message]) => message)
    const piece = fc.tuple(
      fc.constantFrom(...done, ...silent, ...signals, ...fragments),
      fc.constantFrom('', ' ', '\n', '\n\n', '\r\n', '\u2028'),
    )
    fc.assert(
      fc.property(fc.array(piece, {maxLength: 6}), (pieces) => {
        expect(readSignal(quoteMarkers(pieces.flat().join('')))).toBeUndefined()
      }),
      {numRuns: 5000, seed: 1},
    )
  })
})
