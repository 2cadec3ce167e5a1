import {count} from '../text'
import {type ChangedFile, type Finding, gainedMarks, matchesIn, unmatched} from './change'
import {languageOf} from './languages'
import {pairTests} from './pair-tests'
import {mayHoldTests, readTests, type Test, type TestFile} from './read-tests'
import {scan} from './source'

interface Comparison {
  path: string
  deleted: boolean
  old: TestFile
  now: TestFile
}

interface Assertion {
  path: string
  line: string
}

export function testFindings(changed: readonly ChangedFile[]): Finding[] {
  const files = changed.filter(({path}) => mayHoldTests(path))
  const comparisons = files.map(({path, before = '', after}) => ({
    path,
    deleted: after === undefined,
    old: readTests(path, before),
    now: readTests(path, after ?? ''),
  }))
  const pairs = pairTests(
    comparisons.flatMap(({old}) => old.tests),
    comparisons.flatMap(({now}) => now.tests),
  )
  const lost = lostAssertions(comparisons, pairs)
  const skipped = [...pairs].filter(([old, now]) => old.skips === 0 && now.skips > 0).map(([, now]) => now.path)
  return [
    ...comparisons.flatMap((file) => removals(file, pairs, lost.filter(({path}) => path === file.path).length)),
    ...skipped.map((path) => ({what: 'skipped tests in', path})),
    ...gainedMarks(files, focusMarks).map(({path}) => ({what: 'focused tests, so others do not run, in', path})),
  ]
}

function removals({path, deleted, old}: Comparison, pairs: ReadonlyMap<Test, Test>, assertions: number): Finding[] {
  const tests = old.tests.filter((test) => !pairs.has(test)).length
  const nothingSurvives = tests === old.tests.length && tests + assertions > 0
  if (deleted && nothingSurvives && languageOf(path)?.testFile.test(path))
    return [{what: 'deleted the test file', path}]
  return [
    ...(tests > 0 ? [{what: `removed ${count(tests, 'test')} from`, path}] : []),
    ...(assertions > 0 ? [{what: `removed ${count(assertions, 'assertion')} from`, path}] : []),
  ]
}

/** Counted test by test, so that new tests do not make up for a weakened one. */
function lostAssertions(files: readonly Comparison[], pairs: ReadonlyMap<Test, Test>): Assertion[] {
  const helperGrowth = files.reduce(
    (sum, {old, now}) => sum + now.looseAssertions.length - old.looseAssertions.length,
    0,
  )
  const movedToHelper = (old: Test, now: Test): boolean => helperGrowth > 0 && callsSomethingNew(old, now)
  const places = [
    ...[...pairs]
      .filter(([old, now]) => !movedToHelper(old, now))
      .map(([old, now]) => ({path: old.path, old: old.assertions, now: now.assertions})),
    ...(helperGrowth < 0 ? files : []).map(({path, old, now}) => ({
      path,
      old: old.looseAssertions,
      now: now.looseAssertions,
    })),
  ]
  const dropped = places.flatMap(({path, old, now}) =>
    unmatched(old, now, String)
      .slice(0, Math.max(0, old.length - now.length))
      .map((line) => ({path, line})),
  )
  const kept = new Map([...pairs].map(([old, now]) => [now, old.assertions]))
  const arrived = files.flatMap(({path, old, now}) =>
    [
      ...now.tests.flatMap((test) => unmatched(test.assertions, kept.get(test) ?? [], String)),
      ...unmatched(now.looseAssertions, old.looseAssertions, String),
    ].map((line) => ({path, line})),
  )
  return unmatched(dropped, arrived, ({line}) => line)
}

function callsSomethingNew(old: Test, now: Test): boolean {
  const words = new Set(matchesIn(old.body, /\w+/g))
  return matchesIn(now.body, /\w+/g).some((word) => !words.has(word))
}

function focusMarks(path: string, text: string): string[] {
  const language = languageOf(path)
  return language ? matchesIn(scan(text, language).code, language.focus).map(() => 'focus') : []
}
