import {format} from 'prettier'
import {expect, test} from 'vitest'
import {withEntry, withLine} from '../../../src/setup/ignore/list-edit'

const add = (text: string) => withEntry(text, ['files', 'ignore'], '.ralph-wiggum', {width: 80, tabWidth: 2})
const names = (count: number) => Array.from({length: count}, (_, index) => `"folder-${index}"`).join(', ')

test.each([
  '{}',
  '{"a": 1}',
  '{\n"a": 1 // why\n}',
  '{\n"files": {}}',
  '{\n"files": {\n"maxSize": 1}}',
  '{\n"files": {"ignore": []}}',
  '{\n"files": {\n"ignore": [\n// first\n"a" // last\n]}}',
  ...[1, 4, 5, 9].map((count) => `{\n"files": {\n"ignore": [${names(count)}]}, "b": 2}`),
])('%j stays formatted, with tabs and CRLF too', async (source) => {
  for (const style of [{}, {useTabs: true, endOfLine: 'crlf'}]) {
    const formatted = (text: string) => format(text, {parser: 'json', ...style})
    const edited = add(await formatted(source))
    expect(edited).toMatch(/"files".*"ignore".*"\.ralph-wiggum"/s)
    expect(edited).toBe(await formatted(edited))
    expect(edited.match(/\/\/ \w+/g)).toEqual(source.match(/\/\/ \w+/g))
  }
})

test('keeps a BOM and trailing commas', () => {
  expect(add('\uFEFF{\n  "a": 1,\n}')).toBe(
    '\uFEFF{\n  "a": 1,\n  "files": {\n    "ignore": [".ralph-wiggum"],\n  },\n}',
  )
})

test.each(['{"files": oops}', '{"files": []}', '{"files": {"ignore": "a"}}', `{"files": {"ignore": [${names(5)}]}}`])(
  '%j is left to the user',
  (text) => expect(add(text)).toBeUndefined(),
)

test.each([
  ['', 'x\n'],
  ['a', 'a\nx\n'],
  ['# c\r\na', '# c\r\na\r\nx\r\n'],
])('the ignore file %j becomes %j', (text, edited) => expect(withLine(text, 'x')).toBe(edited))
