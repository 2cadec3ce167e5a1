import {describe, expect, test} from 'vitest'
import {caveatOf, compareWithBaseline, whyNoBaseline} from '../../../src/model/gate-output/ratchet'
import {type GateReport, readGateOutput} from '../../../src/model/gate-output/report'
import {dir, recording, reportOf} from '../../support/gate-output'

const nodes = ['node20-tap', 'node20-spec', 'node24-tap', 'node24-spec']
const read = (output: string) => readGateOutput(output, {dir}) as GateReport
const withPassing = (tests: number) =>
  read(
    recording('pytest/bail')
      .replace(/^!.*$/m, '')
      .replace('1 passed', `${tests - 1} passed`),
  )

describe('compareWithBaseline', () => {
  test.each([...nodes, 'vitest', 'jest', 'pytest', 'go', 'golangci', 'cargo', 'clippy', 'tsc', 'eslint', 'mypy'])(
    'the old failures of %s are known',
    (project) => {
      expect(compareWithBaseline(reportOf(`${project}/old`), reportOf(`${project}/moved`))).toEqual({kind: 'known'})
    },
  )

  const crashed = (file: string) => `${file} failed outside its tests`
  const coverage = ['coverage of lines is below its threshold']
  test.each<[string, string[]]>([
    ...nodes.map((node): [string, string[]] => [
      `${node}/broken`,
      [
        'test/hook.test.mjs > db',
        'test/hook.test.mjs > slow',
        crashed('test/late.test.mjs'),
        crashed('test/load.test.mjs'),
      ],
    ]),
    ['vitest/broken', ['Unhandled Rejection: Error: late', crashed('hook.test.js > db'), crashed('load.test.js')]],
    ['vitest/coverage', coverage],
    ['jest/broken', [crashed('hook.test.js'), crashed('load.test.js')]],
    ['jest/coverage', coverage],
    ['pytest/unloaded', [crashed('tests/test_load.py')]],
    ['pytest/exit', ['pytest was interrupted']],
    ['pytest/coverage', coverage],
    ['go/broken', [crashed('example.com/shop/tax')]],
    ['go/panic', ['example.com/shop/tax > TestDue', crashed('example.com/shop/tax')]],
    ['go/exit', [crashed('example.com/shop/cart')]],
    ['cargo/unloaded', ['could not compile `shop`']],
    ['golangci/twice', ['cart.go: Error return value of `os.Remove` is not checked (errcheck)']],
    ['golangci/unloaded', ['the code does not compile']],
    ['cargo/abort', [crashed('--test tax')]],
    ['clippy/twice', ['src/lib.rs: unneeded `return` statement']],
    ['clippy/unloaded', ['could not compile `shop`']],
    ['clippy/syntax', ['could not compile `shop`']],
    ['tsc/twice', ["src/cart.ts: TS2322: Type 'string' is not assignable to type 'number'."]],
    ['tsc/syntax', reportOf('tsc/syntax').failures],
    ['eslint/syntax', ['src/tax.js: Parsing error: Unexpected token =']],
    ['mypy/syntax', ['tax.py: Invalid syntax [syntax]']],
  ])('%s has new failures', (name, failures) => {
    expect(compareWithBaseline(reportOf(name.replace(/\/.*/, '/old')), reportOf(name))).toEqual({kind: 'new', failures})
  })

  test('a build that fails before the tests is new', () => {
    expect(compareWithBaseline(reportOf('vitest/old'), reportOf('tsc/old')).kind).toBe('new')
  })

  test('a task may mend some failures, or all those of a tool that is then silent', () => {
    expect(compareWithBaseline(reportOf('vitest/broken'), reportOf('vitest/old')).kind).toBe('known')
    expect(compareWithBaseline(reportOf('tsc/old', 'eslint/old', 'jest/old'), reportOf('jest/old')).kind).toBe('known')
  })

  test.each([
    [['vitest/old'], 'vitest/fewer', 'from 6 to 1'],
    [['vitest/old'], 'vitest/bail', '--bail'],
    [['jest/old'], 'jest/bail', '--bail'],
    [['pytest/old'], 'pytest/bail', '-x'],
    [['cargo/old'], 'cargo/bail', '--no-fail-fast'],
    [['workspace/pnpm'], 'workspace/pnpm-bail', '--no-bail'],
    [['workspace/turbo'], 'workspace/turbo-bail', '--continue'],
    [['tsc/old', 'vitest/old'], 'tsc/old', 'Vitest no longer reports'],
    [['mypy/old', 'pytest/old'], 'pytest/old', 'mypy no longer reports'],
  ])('after %s, %s is incomplete', (baseline, now, why) => {
    expect(compareWithBaseline(reportOf(...baseline), reportOf(now))).toEqual({
      kind: 'incomplete',
      why: expect.stringContaining(why),
    })
  })

  test.each([
    [100, 80, 'known'],
    [100, 79, 'incomplete'],
    [12, 7, 'known'],
    [12, 6, 'incomplete'],
    [4, 2, 'known'],
    [3, 1, 'incomplete'],
  ])('from %i tests to %i is %s', (before, now, kind) => {
    expect(compareWithBaseline(withPassing(before), withPassing(now)).kind).toBe(kind)
  })

  test('a package that pnpm cut off is excused, and one that it never started is not', () => {
    const bailed = recording('workspace/pnpm-serial-bail')
    const other = '> c@1.0.0 test /c\n> mypy .\n'
    const baseline = read(`${other}Success: no issues found in 3 source files\n${bailed}`)
    expect(compareWithBaseline(baseline, read(other + bailed)).kind).toBe('known')
    expect(compareWithBaseline(baseline, read(bailed)).kind).toBe('incomplete')
  })
})

test.each([
  ['vitest/bail', '`--bail`'],
  ['jest/bail', '`--bail`'],
  ['pytest/bail', '`-x`'],
  ['cargo/bail', '`--no-fail-fast`'],
  ['cargo/abort', 'crashed'],
  ['clippy/old', 'may not have been checked'],
  ['go/panic', 'crashed'],
  ['workspace/pnpm-bail', '`--no-bail`'],
  ['workspace/pnpm-serial-bail', '`--no-bail`'],
  ['workspace/turbo-bail', '`--continue`'],
])('the caveat of %s says %s', (name, words) => {
  expect(caveatOf(reportOf(name))).toContain(words)
})

test.each(['vitest/broken', 'jest/old', 'pytest/old', 'cargo/old', 'go/old', 'workspace/pnpm', 'workspace/turbo'])(
  '%s ran to its end and has no caveat',
  (name) => {
    expect(caveatOf(reportOf(name))).toBeUndefined()
  },
)

describe('whyNoBaseline', () => {
  test.each([
    ...[...nodes, 'vitest', 'jest', 'pytest', 'go', 'tsc', 'mypy'].map((one) => [
      `${one}/unloaded`,
      'Install the dependencies',
    ]),
    ['vitest/junit-unloaded', 'Install the dependencies'],
    ...['golangci/unloaded', 'cargo/unloaded', 'clippy/unloaded', 'clippy/syntax', 'clippy/tests'].map((one) => [
      one,
      'could not compile',
    ]),
    ['tsc/syntax', 'syntax'],
    ['mypy/syntax', 'syntax'],
  ])('%s checked nothing', (name, words) => {
    expect(whyNoBaseline('check', reportOf(name), {})).toContain(words)
  })

  test('golangci-lint has to show all its issues', () => {
    const why = (flags: string) => whyNoBaseline(`golangci-lint run ${flags}`, reportOf('golangci/old'), {})
    expect(why('')).toContain('`--max-same-issues=0 --max-issues-per-linter=0`')
    expect(why('--max-same-issues 0 --max-issues-per-linter=0')).toBeUndefined()
  })

  const scripts = {
    build: 'tsc -p .',
    lint: 'eslint .',
    unit: 'cross-env CI=1 vitest run',
    pretest: 'npm run build',
    test: 'npm run unit',
    all: 'npm test && npm run lint',
    spec: 'vitest run',
    postspec: 'eslint .',
    'ci:lint': 'eslint .',
    'ci:unit': 'vitest run',
    loop: 'npm run loop',
  }

  test.each([
    'vitest run',
    'CI=1 npx vitest run -t "a && b; c" 2>&1',
    'cd web && ./node_modules/.bin/vitest run',
    '(cd web && vitest run) && echo passed',
    'npm run build && vitest run',
    'make build && vitest run',
    'rm -rf out || true; vitest run || exit 1',
    'eslint .; vitest run',
    'set -o pipefail; vitest run | tee log',
    'npm test',
    'npm t --silent -- --run',
    'pnpm unit',
    'yarn run unit > log',
    'node --run unit',
    'run-s lint unit',
    'npm-run-all "ci:*"',
    'sh -c "tsc && vitest run"',
    'some-wrapper',
  ])('`%s` is safe', (command) => {
    expect(whyNoBaseline(command, reportOf('vitest/old'), scripts)).toBeUndefined()
  })

  test.each([
    ['vitest run && eslint .', '`vitest run` hides what `eslint .`'],
    ['vitest run a && vitest run b', '`vitest run a` hides what `vitest run b`'],
    ['set -e\nvitest run\nprettier --check .', 'hides'],
    ['npm run all', '`vitest run` hides what `eslint .`'],
    ['npm run spec', '`vitest run` hides what `eslint .`'],
    ['run-s unit lint', 'hides'],
    ["bash -ec 'npm test; npm run lint'", 'hides'],
    ['some-wrapper && prettier --check .', 'does not show that `prettier --check .` ran'],
    ['run-p lint unit', 'beside'],
    ['npm-run-all --parallel lint unit', 'beside'],
    ['concurrently "eslint ." "vitest run"', 'beside'],
    ['eslint . & vitest run', 'beside'],
    ['eslint . || vitest run', 'only after'],
    ['make test', 'cannot be seen'],
    ['./scripts/check.sh', 'cannot be seen'],
    ['cd web && npm test', 'cannot be seen'],
    ['npm --prefix web test', 'cannot be seen'],
    ['lerna run test', 'cannot be seen'],
    ['npm run loop', 'cannot be seen'],
  ])('`%s` is refused', (command, words) => {
    expect(whyNoBaseline(command, reportOf('vitest/old'), scripts)).toContain(words)
  })

  test('a red build hides the tests after it', () => {
    expect(whyNoBaseline('npm test', reportOf('tsc/old'), scripts)).toContain('`tsc -p .` hides what `vitest run`')
  })

  test('two tools may both be red if the second runs anyway', () => {
    expect(whyNoBaseline('tsc; vitest run', reportOf('tsc/old', 'vitest/old'), {})).toBeUndefined()
  })

  test("another folder's script is known from what npm printed", () => {
    const why = (script: string) =>
      whyNoBaseline('cd web && npm test', read(`> web@1.0.0 test\n> ${script}\n\n${recording('vitest/old')}`), scripts)
    expect(why('vitest run')).toBeUndefined()
    expect(why('vitest run && tsc')).toContain('hides what `tsc`')
  })

  test.each([
    ['npm', 'npm test --workspaces'],
    ['pnpm', 'pnpm --color -r run test'],
    ['pnpm-serial', 'pnpm -r test'],
    ['turbo', 'turbo run test'],
  ])('the scripts of packages under %s are followed', (runner, test) => {
    const root = {test, pretest: 'pnpm --filter "*" run build'}
    const report = reportOf(`workspace/${runner}`)
    expect(whyNoBaseline('npm test', report, root)).toBeUndefined()
    expect(whyNoBaseline('npm test && eslint .', report, root)).toContain('`eslint .`')
    expect(whyNoBaseline('npm test', reportOf(`workspace/${runner}-chain`), root)).toContain('hides what `eslint .`')
  })
})
