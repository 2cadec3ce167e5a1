import fc from 'fast-check'
import {expect, test} from 'vitest'
import {quoteMarkers, readSignal} from '../../src/model/markers'
import {holds} from '../support/seeded'

// Messages are built from paragraphs whose meaning is known, so the model parses nothing.

const reason = fc
  .array(fc.constantFrom('key', 'the "prod" one', "it's", '->', 'a < b', 'später', 'why?'), {
    minLength: 1,
    maxLength: 4,
  })
  .map((words) => words.join(' '))
const spelt = (kind: string, ...forms: string[]) =>
  fc.tuple(fc.constantFrom(...forms), reason).map(([form, text]) => ({
    text: form.replace('…', text),
    signal: kind === 'done' ? {kind} : {kind, reason: text},
  }))
const marker = fc.oneof(
  spelt('done', '<TASK_DONE>', '<TASK_DONE/>', '<promise>DONE</promise>', '<promise>COMPLETE</promise>'),
  spelt(
    'blocked',
    ...['<TASK_BLOCKED reason="…">', "<TASK_BLOCKED reason='…'/>", '<TASK_BLOCKED reason=“…”>'],
    '<promise>BLOCKED:…</promise>',
  ),
  spelt('question', '<TASK_QUESTION>…</TASK_QUESTION>', '<promise>DECIDE:…</promise>'),
)

const placed = (counts: 'always' | 'at the end' | 'never', ...forms: string[]) =>
  fc
    .tuple(fc.constantFrom(...forms), marker)
    .map(([form, {text, signal}]) => ({text: form.replace('…', text), signal, counts}))
const paragraph = fc.oneof(
  placed('always', '…', '**…**', '`…`', '_…_', '  …  ', 'Summary\n…', '…\nMore below', '```\ncode\n```\n…'),
  placed('at the end', 'All tests pass. …', 'It works! **…**', '```\n…\n```', '~~~text\n…\n~~~', '    …', '\t…'),
  placed('never', 'Plain words.', 'I will not print … yet.', 'Too early to say …', '… comes later', '"…"'),
  placed('never', '> …', '> Tests pass. …', '```sh\nls\n…\n```', '````\n```\n…\n```\n````', '    ls\n    …'),
)
const paragraphs = fc.array(paragraph, {maxLength: 5})

const isIndented = (part) => /^( {4}|\t)/.test(part?.text ?? '')

/** Indented paragraphs in a row are one code block, which then holds more than a marker. */
function counting(parts) {
  const endsAlone = (index) => index === parts.length - 1 && !(isIndented(parts[index]) && isIndented(parts[index - 1]))
  return parts
    .filter(({counts}, index) => counts === 'always' || (counts === 'at the end' && endsAlone(index)))
    .map(({signal}) => signal)
}

const written = (parts, eol = '\n', tail = '') =>
  (parts.map(({text}) => text).join('\n\n') + tail).replaceAll('\n', eol)

test('a message reads as its strongest marker that counts, whatever its line ends', () => {
  holds(
    fc.property(paragraphs, fc.constantFrom('\n', '\r\n'), fc.constantFrom('', '\n', '\n\n'), (parts, eol, tail) => {
      const signals = counting(parts)
      const strongest = ['question', 'blocked', 'done'].find((kind) => signals.some((signal) => signal.kind === kind))
      const allowed = strongest ? signals.filter(({kind}) => kind === strongest) : [undefined]
      expect(allowed).toContainEqual(readSignal(written(parts, eol, tail)))
    }),
    5000,
  )
})

test('a message that is quoted or fenced as a whole, with more to follow, is no signal', () => {
  holds(
    fc.property(paragraphs, (parts) => {
      expect(readSignal(written(parts).replace(/^/gm, '> '))).toBeUndefined()
      expect(readSignal(`~~~~~\n${written(parts)}\n~~~~~\nThat was the log.`)).toBeUndefined()
    }),
  )
})

test('quoting the markers silences a message and loses none of its text', () => {
  const unquoted = (text: string) => text.replace(/^(> )+/gm, '')
  holds(
    fc.property(paragraphs, (parts) => {
      const quoted = quoteMarkers(written(parts))
      expect(readSignal(quoted)).toBeUndefined()
      expect(unquoted(quoted)).toBe(unquoted(written(parts)))
    }),
    5000,
  )
})
