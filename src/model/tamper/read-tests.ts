import {type Language, languageOf} from './languages'
import {endOfBrackets, type Source, scan, unformatted} from './source'

export interface Test {
  path: string
  name: string
  body: string
  assertions: string[]
  skips: number
}

export interface TestFile {
  tests: Test[]
  /** Those outside any test: in helpers, or in a script that uses no test framework. */
  looseAssertions: string[]
}

interface Span {
  start: number
  end: number
  test: Test
}

export function mayHoldTests(path: string): boolean {
  const language = languageOf(path)
  return language !== undefined && (language.inlineTests ?? language.testFile.test(path))
}

export function readTests(path: string, text: string): TestFile {
  const language = languageOf(path)
  if (!language || !mayHoldTests(path)) return {tests: [], looseAssertions: []}
  const source = scan(text, language)
  const spans = [...source.code.matchAll(language.test)].map((head, index, heads) =>
    spanOf(path, head, heads[index + 1]?.index ?? text.length, source, language),
  )

  // A decorator, or the skip of a whole group, stands before the test that it applies to.
  for (const {span} of located(source.code, language.skip, spans)) {
    const test = (span ?? spans.at(-1))?.test
    if (test) test.skips++
  }

  const looseAssertions: string[] = []
  for (const {at, span} of located(source.code, language.assertion, spans)) {
    const line = unformatted(source.withStrings.slice(at, at + 160).split('\n', 1)[0] ?? '')
    if (span && span.start <= at) span.test.assertions.push(line)
    else if (language.testFile.test(path)) looseAssertions.push(line)
  }
  return {tests: spans.map(({test}) => test), looseAssertions}
}

/** Each match, with the first test that has not ended by then. */
function located(code: string, pattern: RegExp, spans: readonly Span[]): {at: number; span?: Span}[] {
  let next = 0
  return [...code.matchAll(pattern)].map(({index: at}) => {
    while ((spans[next]?.end ?? Number.POSITIVE_INFINITY) <= at) next++
    return {at, span: spans[next]}
  })
}

/** A test ends at `limit`, where the next begins, at the latest. That keeps unbalanced code linear. */
function spanOf(path: string, head: RegExpExecArray, limit: number, source: Source, language: Language): Span {
  const start = head.index
  const code = source.code.slice(start, limit)
  const length =
    language.extent === 'indent'
      ? endOfIndented(code, indentAt(source.code, start))
      : language.extent === '{}'
        ? endOfBrackets(code, head[0].length, '{}')
        : endOfCalls(code)
  const rest = source.withStrings.slice(start + head[0].length, start + length)
  const test = {path, assertions: [], skips: 0}
  const span = {start, end: start + length}
  if (head.groups?.name) return {...span, test: {...test, name: head.groups.name, body: rest}}

  // The title comes first, except after the table of `test.each(table)(title, ...)`.
  const restCode = code.slice(head[0].length, length)
  const title = /^\s*(['"`]) *\1/d.exec(restCode) ?? /[)`]\(\s{0,80}(['"`]) *\1/d.exec(restCode)
  const from = title?.indices?.[1]?.[0] ?? 0
  const to = title ? title.index + title[0].length : 0
  return {...span, test: {...test, name: rest.slice(from, to), body: rest.slice(0, from) + rest.slice(to)}}
}

function endOfCalls(code: string): number {
  let end = endOfBrackets(code, 0, '()')
  while (code[end] === '(') end = endOfBrackets(code, end, '()')
  return end
}

function indentAt(code: string, at: number): number {
  const line =
    code
      .slice(Math.max(0, at - 200), at)
      .split('\n')
      .at(-1) ?? ''
  return line.length - line.trimStart().length
}

function endOfIndented(code: string, indent: number): number {
  // A closing bracket that far left only ends a signature of several lines.
  return new RegExp(`\\n[ \\t]{0,${indent}}[^\\s)\\]]`).exec(code)?.index ?? code.length
}
