import {stripVTControlCharacters} from 'node:util'
import {describe, expect, test} from 'vitest'
import {readGateOutput} from '../../../src/model/gate-output/report'
import {dir, recording, reportOf} from '../../support/gate-output'

const read = (output: string, junitFiles?: string[]) => readGateOutput(output, {dir, junitFiles})
const plain = (name: string) => stripVTControlCharacters(recording(name))

const node = [
  'test/cart.test.mjs > cart > total > rounds #1',
  'test/cart.test.mjs > parent > bad child',
  'test/tax.test.mjs > is due',
]
const cart = ['cart.test.js > cart > holds 2', 'cart.test.js > cart > rounds', 'tax.test.js > is due']
const needlessReturn = 'src/lib.rs: unneeded `return` statement'
const old: [project: string, tool: string, failures: string[]][] = [
  ['node20-tap', 'node:test', node],
  ['node20-spec', 'node:test', node],
  ['node24-tap', 'node:test', node],
  ['node24-spec', 'node:test', node],
  ['vitest', 'Vitest', cart],
  ['jest', 'Jest', cart],
  [
    'pytest',
    'pytest',
    [
      'tests/test_cart.py::TestTotal::test_rounds',
      'tests/test_cart.py::test_holds[a - b]',
      'tests/test_cart.py::test_reads (setup or teardown)',
    ],
  ],
  ['go', 'go test', ['example.com/shop/cart > TestTotal', 'example.com/shop/cart > TestTotal/rounds_up']],
  [
    'golangci',
    'golangci-lint',
    ['cart.go: Error return value of `os.Remove` is not checked (errcheck)', 'cart.go: func spare is unused (unused)'],
  ],
  ['cargo', 'cargo test', ['--doc > src/lib.rs - one', '--lib > tests::rounds', '--test tax > is_due']],
  [
    'tsc',
    'tsc',
    [
      "src/cart.ts: TS2322: Type '(s: string) => string' is not assignable to type '(n: number) => void'.",
      "src/cart.ts: TS2322: Type 'string' is not assignable to type 'number'.",
    ],
  ],
  [
    'eslint',
    'ESLint',
    [
      "src/cart.js: 'missing' is not defined (no-undef)",
      "src/cart.js: 'unused' is assigned a value but never used (no-unused-vars)",
    ],
  ],
  [
    'mypy',
    'mypy',
    [
      'cart.py: Incompatible types in assignment (expression has type "str", variable has type "int") [assignment]',
      'cart.py: Name "f" already defined on line N [no-redef]',
    ],
  ],
]

describe.each(old)('%s', (project, tool, failures) => {
  const output = recording(`${project}/old`)

  test('names its failures, in plain JSON', () => {
    const report = read(output)
    expect(report).toMatchObject({tools: [tool], failures})
    expect(JSON.parse(JSON.stringify(report))).toStrictEqual(report)
  })

  test('keeps the names when lines move and the format changes', () => {
    expect(reportOf(`${project}/moved`).failures).toEqual(failures)
  })

  test('keeps the names in another folder, with CRLF', () => {
    const other = '/work trees/(task+1)'
    const moved = output.replaceAll(dir, other).replaceAll('\n', '\r\n')
    expect(readGateOutput(moved, {dir: other})?.failures).toEqual(failures)
  })

  test('counts two runs twice', () => {
    expect(read(output + output)?.failures).toEqual([...failures, ...failures].sort())
  })

  test("is read behind pnpm's prefix", () => {
    const lines = `${output}Failed`.split('\n').map((line) => `packages/a test: ${line}`)
    const report = read(['packages/a test$ check', ...lines].join('\n'))
    expect(report?.failures).toEqual(failures.map((name) => `packages/a test: ${name}`))
  })
})

test.each(['old', 'moved'])('all the tools can share one gate (%s)', (name) => {
  const report = reportOf(...old.map(([project]) => `${project}/${name}`))
  expect(report.failures).toEqual(old.flatMap(([, , failures]) => failures).sort())
})

test.each([
  ['jest/many', cart],
  ['vitest/junit', cart],
  ['pytest/parallel', reportOf('pytest/old').failures],
  ['go/folder', reportOf('go/old').failures],
  ['eslint/warnings', ["src/cart.js: Unexpected 'debugger' statement (no-debugger)"]],
  ['clippy/old', [needlessReturn, needlessReturn, 'src/lib.rs: unused variable: `unused`']],
  ['workspace/npm', ['a: tax.test.js > is due', 'b: tax.test.js > is due']],
  ['workspace/pnpm-serial', ['a: tax.test.js > is due', 'b: tax.test.js > is due']],
  ['workspace/pnpm', ['packages/a test: tax.test.js > is due', 'packages/b test: tax.test.js > is due']],
  ['workspace/turbo', ['a:test: tax.test.js > is due', 'b:test: tax.test.js > is due']],
])('%s names each failure once', (name, failures) => {
  expect(reportOf(name).failures).toEqual(failures)
})

test("Vitest's summary on stdout may overtake its failures on stderr", () => {
  const lines = plain('vitest/old').split('\n')
  const isSummary = (line: string) => /^ +(Test Files|Tests) /.test(line)
  expect(read([...lines.filter(isSummary), ...lines.filter((line) => !isSummary(line))].join('\n'))?.failures).toEqual(
    cart,
  )
})

test("cargo's targets on stderr may come after all of its tests on stdout", () => {
  const lines = plain('cargo/old').split('\n')
  const isStderr = (line: string) => /^(error| +Running| +`)/.test(line)
  const output = [...lines.filter((line) => !isStderr(line)), ...lines.filter(isStderr)].join('\n')
  expect(read(output)?.failures).toEqual(reportOf('cargo/old').failures)
})

test('a folder is taken out of a path only where the path starts with it', () => {
  const output = 'src/app/a.ts(1,1): error TS2322: No.\n/app/b.ts(1,1): error TS2322: No.\n'
  expect(readGateOutput(output, {dir: '/app'})?.failures).toEqual(['b.ts: TS2322: No.', 'src/app/a.ts: TS2322: No.'])
})

test('a very long message keeps its name when its line number grows', () => {
  const at = (line: number) => read(`a.ts(${line},1): error TS2322: ${'0123456789'.repeat(200)}`)?.failures
  expect(at(9)).toHaveLength(1)
  expect(at(9)).toEqual(at(1000))
})

describe('JUnit XML', () => {
  const xml = recording('pytest/junit')

  test('is read from files', () => {
    expect(read('BUILD FAILED', [`\ufeff${xml}`, recording('vitest/junit')])?.failures).toEqual(
      [
        ...cart,
        'pytest > tests.test_cart > test_holds[a - b]',
        'pytest > tests.test_cart > test_reads',
        'pytest > tests.test_cart.TestTotal > test_rounds',
      ].sort(),
    )
  })

  test('leaves other XML alone', () => {
    expect(read(recording('jest/old'), ['<coverage><file/></coverage>'])?.tools).toEqual(['Jest'])
  })

  test.each([
    ['is cut off', xml.slice(0, -40)],
    ['is malformed', xml.replace('</testcase>', '')],
    ['counts a failure that it does not name', xml.replace('failures="2"', 'failures="3"')],
  ])('is not recognised if it %s', (_, file) => {
    expect(read(recording('jest/old'), [file])).toBeUndefined()
  })
})

describe('output is not recognised', () => {
  test.each([
    ['node20-tap/old', /^# tests/m],
    ['node24-spec/old', /^ℹ tests/m],
    ['node24-spec/old', /^test at test\/tax/m],
    ['vitest/old', /^ Test Files/m],
    ['jest/old', /^Test Suites/m],
    ['pytest/old', /^=+ 2 failed/m],
    ['go/old', /^ok/m],
    ['cargo/old', /^test result: FAILED. 0 passed/m],
    ['clippy/old', /^error: could not compile/m],
    ['tsc/moved', /^Found/m],
    ['eslint/old', /^✖/m],
    ['mypy/old', /^Found/m],
  ])('if %s ends before %s', (name, end) => {
    const output = plain(name)
    expect(output).toMatch(end)
    expect(read(output.slice(0, output.search(end)))).toBeUndefined()
  })

  test.each([
    ['node20-tap/old', '# fail 4', '# fail 5'],
    ['node24-spec/old', 'ℹ fail 4', 'ℹ fail 9'],
    ['vitest/old', 'Tests  3 failed', 'Tests  4 failed'],
    ['vitest/broken', 'Errors  1 error', 'Errors  2 errors'],
    ['jest/old', '3 failed', '4 failed'],
    ['jest/old', 'Suites: 2 failed', 'Suites: 3 failed'],
    ['pytest/old', '2 failed', '3 failed'],
    ['golangci/old', '2 issues', '3 issues'],
    ['cargo/old', '1 failed', '2 failed'],
    ['clippy/old', '3 previous', '4 previous'],
    ['tsc/moved', 'Found 2', 'Found 3'],
    ['eslint/old', '2 errors', '3 errors'],
    ['mypy/old', 'Found 2', 'Found 3'],
  ])('if %s has not "%s" but "%s"', (name, count, more) => {
    expect(plain(name)).toContain(count)
    expect(read(plain(name).replace(count, more))).toBeUndefined()
  })

  test.each(['npm', 'pnpm', 'pnpm-serial', 'turbo'])('if a package under %s fails without a name', (runner) => {
    expect(read(recording(`workspace/${runner}-unknown`))).toBeUndefined()
  })

  test.each([
    ['nothing', ''],
    ['another tool', 'sh: 1: vitest: not found\n'],
    ['no failure', 'Success: no issues found in 3 source files\n'],
    ['failures without names', recording('pytest/unnamed')],
    ['a crash of ESLint beside old failures', `${recording('tsc/old')}\nOops! Something went wrong! :(\n`],
  ])('if it has %s', (_, output) => {
    expect(read(output)).toBeUndefined()
  })
})

// A pattern that is quadratic would not end on these.
test.each(['a', ' ', '> @', '\u001b[', '\u001b]', '<testsuite ', '1 failed, ', '\n', 'a.py:1'])(
  'reads past a long run of %j',
  (piece) => {
    const noise = piece.repeat(1_000_000 / piece.length)
    expect(read(`${recording('jest/old')}${noise}\n`)?.failures).toEqual(cart)
  },
)

test('reads more failures than a call takes arguments', () => {
  expect(read('a.ts(1,1): error TS2322: No.\n'.repeat(200_000))?.failures).toHaveLength(200_000)
})
