import {expect, test} from 'vitest'
import {highlightedHunks} from '../../src/serve/highlight'

const patch = (hunk: string) => `diff --git a/f b/f\n--- a/f\n+++ b/f\n${hunk}`
const rows = (path: string, hunk: string) =>
  highlightedHunks(path, patch(hunk))
    .flatMap(({lines}) => lines)
    .map(({oldNumber, newNumber, tokens}) => [oldNumber, newNumber, tokens.map(([text]) => text).join('')])

test('numbers both sides, and keeps lines that look like the headers of a patch', () => {
  const hunk = '@@ -7,3 +7,3 @@\n \n--- a/x\n+++ b/x\n end\n\\ No newline at end of file\n'
  expect(rows('query.sql', hunk)).toEqual([
    [7, 7, ''],
    [8, null, '-- a/x'],
    [null, 8, '++ b/x'],
    [9, 9, 'end'],
  ])
})

test('a comment keeps its colour over several lines', () => {
  const [{lines}] = highlightedHunks('src/a.TS', patch('@@ -0,0 +1,3 @@\n+/* one\n+const <b> */\n+const a\n'))
  expect(lines[1].tokens).toEqual([['const <b> */', 'hljs-comment']])
  expect(lines[2].tokens[0]).toEqual(['const', 'hljs-keyword'])
})

test.each(['notes.unknown', 'LICENSE', 'constructor', '__proto__', 'a.'])('%s is plain text', (path) => {
  expect(highlightedHunks(path, patch('@@ -0,0 +1 @@\n+const a\n'))[0].lines[0].tokens).toEqual([['const a', '']])
})
