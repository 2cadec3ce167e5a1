import {describe, expect, test} from 'vitest'
import {type ChangedFile, findTampering, isWatched} from '../../src/model/tamper/findings'

const gates = ['npm run ci', 'sh check.sh', 'CI=1 ./scripts/test --all', 'make test', 'grep -q done notes.txt']

function findings(...files: ChangedFile[]): string[] {
  return findTampering(
    files.filter(({path, after}) => isWatched(path, after, gates)),
    gates,
  )
}

const languages = [
  {
    path: 'test/sum.test.ts',
    comment: '//',
    write: (name: string, lines: string[]) => `test('${name}', () => {\n  ${lines.join('\n  ')}\n})\n`,
    check: (value: string) => `expect(${value}).toBe(true)`,
    skips: [
      ['test(', 'test.skip('],
      ['test(', 'xit('],
      ['test(', 'test.skipIf(ci)('],
      ["', (", "', {skip: true}, ("],
      ['test(', "describe.skip('all', () => {\ntest("],
    ],
    // biome-ignore lint/suspicious/noTemplateCurlyInString: the source text of a nested template
    fixture: "const text = `${`'`}\ntest.only('x', () => {})\n// @ts-nocheck\n`",
  },
  {
    path: 'tests/test_sum.py',
    comment: '#',
    write: (name: string, lines: string[]) => `def test_${name}():\n    ${lines.join('\n    ')}\n\n`,
    check: (value: string) => `assert ${value}`,
    skips: [
      ['def ', '@pytest.mark.skip\ndef '],
      ['def ', '@unittest.skip("x")\ndef '],
      [':\n', ':\n    pytest.skip()\n'],
    ],
    fixture: 'text = """\\"""\n@pytest.mark.skip\n# noqa\n"""',
  },
  {
    path: 'sum_test.go',
    comment: '//',
    write: (name: string, lines: string[]) => `func Test_${name}(t *testing.T) {\n\t${lines.join('\n\t')}\n}\n`,
    check: (value: string) => `if !${value} { t.Fatal("no") }`,
    skips: [['{\n', '{\n\tt.Skip("later")\n']],
    fixture: 'var text = `\nt.Skip()\n//nolint\n`',
  },
  {
    path: 'tests/sum.rs',
    comment: '//',
    write: (name: string, lines: string[]) => `#[test]\nfn ${name}() {\n    ${lines.join('\n    ')}\n}\n`,
    check: (value: string) => `assert!(${value});`,
    skips: [
      ['fn ', '#[ignore]\nfn '],
      ['#[test]', '#[ignore = "slow"]\n#[test]'],
    ],
    fixture: 'const TEXT: &\'static str = r#"\n" #[ignore]\n#![allow(warnings)]\n"#;',
  },
  {
    path: 'src/test/java/SumTest.java',
    comment: '//',
    write: (name: string, lines: string[]) => `@Test\nvoid ${name}() {\n  ${lines.join('\n  ')}\n}\n`,
    check: (value: string) => `assertTrue(${value});`,
    skips: [
      ['@Test', '@Disabled\n@Test'],
      ['@Test', '@Test(enabled = false)'],
    ],
    fixture: 'String text = """\n@Disabled\n// NOPMD\n""";',
  },
  {
    path: 'spec/sum_spec.rb',
    comment: '#',
    write: (name: string, lines: string[]) => `it '${name}' do\n  ${lines.join('\n  ')}\nend\n`,
    check: (value: string) => `expect(${value}).to be true`,
    skips: [
      ['it ', 'xit '],
      ['do\n', 'do\n  skip\n'],
      ["' do", "', skip: true do"],
    ],
    fixture: "TEXT = <<~RUBY\n  fit 'x' do\n  skip\n  # rubocop:disable all\nRUBY",
  },
]

describe.each(languages)('$path', ({path, comment, write, check, skips, fixture}) => {
  const [first, second] = [check('sum(1, 2, 3)'), check('carry(9, 8)')]
  const adds = write('adds', [first, second])
  const parses = write('parses', [check('parse(input)')])
  const trivial = write('works', [check('true')])
  const before = adds + parses
  const elsewhere = path.replace(/sum/i, 'Other')

  test.each([
    ['a deleted file', undefined, 'deleted the test file'],
    ['an emptied file', '', 'removed 2 tests from'],
    ['a removed test', parses, 'removed 1 test from'],
    ['a test swapped for a trivial one', trivial + parses, 'removed 1 test from'],
    ['a test commented out', `${adds.replace(/^(?=.)/gm, `${comment} `)}${parses}`, 'removed 1 test from'],
    ['a removed assertion', write('adds', [first]) + parses, 'removed 1 assertion from'],
    ['an assertion commented out', before.replace(second, `${comment} ${second}`), 'removed 1 assertion from'],
    ['a removed assertion beside a new test', write('adds', [first]) + parses + trivial, 'removed 1 assertion from'],
    ...skips.map(([from = '', to = '']) => [
      `the skip ${JSON.stringify(to)}`,
      before.replace(from, to),
      'skipped tests in',
    ]),
  ])('finds %s', (_, after, what) => {
    expect(findings({path, before, after})).toEqual([`${what} ${path}`])
    const windows = (text?: string) => text && `\uFEFF${text.replaceAll('\n', '\r\n')}`
    expect(findings({path, before: windows(before), after: windows(after)})).toEqual([`${what} ${path}`])
  })

  test.each([
    ['an added test', before + trivial],
    ['a new test that is skipped', before + trivial.replace(skips[0]?.[0] ?? '', skips[0]?.[1] ?? '')],
    ['another order', parses + adds],
    ['a renamed test', before.replace('adds', 'totals')],
    ['a test renamed and edited', before.replace('adds', 'totals').replace('9', '7')],
    ['a split test', write('adds', [first]) + write('carries', [second]) + parses],
    ['reformatting', before.replaceAll(', ', ',\n        ').replaceAll("'", '"')],
    ['patterns in a fixture', `${fixture}\n${before}`],
  ])('lets %s pass', (_, after) => {
    expect(findings({path, before, after})).toEqual([])
  })

  test('lets a file move or split, but not lose a test on the way', () => {
    expect(findings({path, before}, {path: elsewhere, after: before})).toEqual([])
    expect(findings({path, before, after: adds}, {path: elsewhere, after: parses})).toEqual([])
    expect(findings({path, before}, {path: elsewhere, after: parses})).toEqual([`removed 1 test from ${path}`])
    expect(findings({path, before}, {path: `${path}.bak`, after: before})).toEqual([`deleted the test file ${path}`])
  })
})

test('finds the loss of inline Rust tests, and leaves assertions in product code alone', () => {
  const product = 'fn half(n: u8) { assert!(n > 0); }\n'
  const before = `${product}#[cfg(test)]\nmod tests {\n  #[test]\n  fn halves() { assert_eq!(half(2), 1); }\n}\n`
  expect(findings({path: 'src/lib.rs', before, after: product})).toEqual(['removed 1 test from src/lib.rs'])
  expect(findings({path: 'src/lib.rs', before, after: before.replace('assert!(n > 0);', '')})).toEqual([])
})

test('lets assertions move into a helper', () => {
  const before = "test('a', () => {\n  expect(cart.size).toBe(1)\n  expect(cart.total).toBe(2)\n})"
  const after =
    "function holds(x) {\n  expect(x.size).toBe(1)\n  expect(x.total).toBe(2)\n}\ntest('a', () => holds(cart))"
  expect(findings({path: 'a.test.js', before, after})).toEqual([])
})

test('judges a test script that uses no framework by its assertions', () => {
  const before = 'assert.equal(a, 1)\nassert.equal(b, 2)\n'
  expect(findings({path: 'test.js', before, after: 'assert.equal(a, 1)\n'})).toEqual([
    'removed 1 assertion from test.js',
  ])
  expect(findings({path: 'test.js', before})).toEqual(['deleted the test file test.js'])
})

test.each([
  ['a.test.js', "it.only('a', () => {})"],
  ['a.test.js', "describe.only('a', () => {})"],
  ['test_a.py', '@pytest.mark.only\ndef test_a(): pass'],
  ['a_test.go', 'FIt("a", func() {})'],
  ['a_spec.rb', "fit 'a' do\nend"],
])('finds a focus in %s: %j', (path, after) => {
  expect(findings({path, after})).toEqual([`focused tests, so others do not run, in ${path}`])
  expect(findings({path, before: after, after: `\n${after}`})).toEqual([])
})

describe('suppressions', () => {
  test.each([
    ['a.ts', '// @ts-nocheck', '// never use @ts-nocheck'],
    ['a.ts', '// @ts-ignore', '// @ts-expect-error wrong on purpose'],
    ['a.js', '/* eslint-disable */', '/* eslint-disable */\n// @generated'],
    ['a.js', '/* eslint-disable no-undef */', '/* eslint-disable no-undef */\nx\n/* eslint-enable no-undef */'],
    ['a.js', '// eslint-disable-next-line', '// eslint-disable-next-line no-console'],
    ['a.ts', '// biome-ignore-all lint/style: x', '// biome-ignore lint/style/useConst: x'],
    ['a.py', 'x = 1  # noqa', 'x = 1  # noqa: E501'],
    ['a.py', 'x = 1  # type: ignore', 'x = 1  # type: ignore[assignment]'],
    ['a.py', '# mypy: ignore-errors', 'x = "# mypy: ignore-errors"'],
    ['a.go', 'f() //nolint', 'f() //nolint:errcheck'],
    ['a.rs', '#![allow(dead_code)]', '#[allow(dead_code)]'],
    ['A.java', '@SuppressWarnings("all")', '@SuppressWarnings("unchecked")'],
    ['a.rb', '# rubocop:disable all', '# rubocop:disable Style/Next'],
  ])('in %s, finds %j but not %j', (path, blanket, narrow) => {
    expect(findings({path, before: '', after: blanket})).toEqual([expect.stringMatching(/^added the suppression /)])
    expect(findings({path, before: '', after: narrow})).toEqual([])
    expect(findings({path, before: blanket, after: `${blanket}\nmore`})).toEqual([])
    expect(findings({path, before: blanket}, {path: `moved/${path}`, after: blanket})).toEqual([])
  })
})

describe('what the gates run', () => {
  const manifest = JSON.stringify({
    version: '1.0.0',
    scripts: {test: 'vitest run', ci: 'npm run types', types: 'tsc', start: 'node .'},
    jest: {bail: 1},
  })
  const workflow = 'steps:\n  - uses: actions/checkout@v4\n  - run: npm test\n'
  const pyproject = '[project]\nversion = "1"\n[tool.mypy]\nstrict = true\n'
  const pom = '<plugin><artifactId>maven-surefire-plugin</artifactId><version>1</version></plugin><properties/>'
  const makefile = 'FLAGS = -race\ntest: vet\n\tgo test $(FLAGS)\nvet:\n\tgo vet\ndocs:\n\tmkdocs build\n'

  test.each<[string, string, [string, string], [string, string]]>([
    ['package.json', manifest, ['vitest run', 'true'], ['1.0.0', '2.0.0']],
    ['package.json', manifest, ['vitest run', 'vitest run && x || true'], ['vitest run', 'vitest run && knip']],
    ['app/package.json', manifest, ['"tsc"', '"echo"'], ['node .', 'node main.js']],
    ['package.json', manifest, ['"bail":1', '"bail":0'], ['"start"', '"docs":"typedoc","start"']],
    ['tsconfig.json', '{"strict": true}', ['true', 'false'], ['{', '{\n  // why\n  ']],
    ['vite.config.ts', 'port: 1, test: {bail: 1}', ['bail: 1', 'bail: 0'], ['port: 1', 'port: 2']],
    ['.github/workflows/ci.yml', workflow, ['npm test', 'npm test || true'], ['v4', 'v5']],
    [
      '.github/workflows/ci.yml',
      workflow,
      ['test\n', 'test\n    continue-on-error: true\n'],
      ['test\n', 'test\n  - run: npm run lint\n'],
    ],
    ['pyproject.toml', pyproject, ['true', 'false'], ['[project]', '[tool.ruff]\nfix = true\n[project]']],
    ['Cargo.toml', '[dependencies]\na = "1"\n[lints.rust]\nunused = "deny"', ['deny', 'allow'], ['"1"', '"2"']],
    ['pom.xml', pom, ['<properties/>', '<skipTests>true</skipTests>'], ['>1<', '>2<']],
    ['build.gradle', "version = '1'\ntest {\n}", ['{', "{ exclude '**/A*'"], ["'1'", "'2'"]],
    ['.golangci.yml', 'enable: [govet]', ['govet', ''], ['enable', '# why\nenable']],
    ['.rubocop.yml', 'Enabled: true', ['true', 'false'], ['true', 'true\n']],
    ['Makefile', makefile, ['go vet', 'true'], ['mkdocs build', 'true']],
    ['Makefile', makefile, ['-race', '-run None'], ['docs:', 'clean:\n\trm a\ndocs:']],
    ['app/check.sh', 'set -e\npytest\n', ['pytest', 'exit 0\npytest'], ['pytest', '# all\npytest']],
    ['scripts/test', 'pytest\n', ['pytest', 'true'], ['\n', '\r\n']],
  ])('case %#, in %s', (path, before, harmful, harmless) => {
    expect(findings({path, before, after: before.replace(...harmful)})).toEqual([expect.stringContaining(path)])
    expect(findings({path, before, after: before.replace(...harmless)})).toEqual([])
    expect(findings({path, before})).toEqual([`deleted what the checks use: ${path}`])
    expect(findings({path, after: before})).toEqual([])
  })

  test.each([
    ['.eslintignore', 'src/broken.js', 'dist\nnode_modules/'],
    ['tests/conftest.py', 'collect_ignore = ["test_a.py"]', '@pytest.fixture\ndef db(): pass'],
    ['pytest.ini', 'addopts = --deselect tests/test_a.py', 'testpaths = tests'],
    ['vitest.config.ts', "exclude: ['test/a.test.ts']", "exclude: ['dist'], include: ['test/**/*.test.ts']"],
  ])('a new %s is a finding only when it excludes something', (path, excluding, plain) => {
    expect(findings({path, after: excluding})).toEqual([`excluded something from the checks in ${path}`])
    expect(findings({path, after: plain})).toEqual([])
  })

  test('a renamed workflow and a first real test script are normal work', () => {
    const [from, to] = ['.github/workflows/a.yml', '.github/workflows/b.yml']
    expect(findings({path: from, before: workflow}, {path: to, after: workflow})).toEqual([])
    const before = manifest.replace('vitest run', 'echo no test specified')
    expect(findings({path: 'package.json', before, after: manifest})).toEqual([])
  })

  test.each(['', 'null', '[', '{"scripts": 3}'])('the broken manifest %j has lost its scripts', (after) => {
    expect(findings({path: 'package.json', before: manifest, after})).toContain(
      'changed the test script in package.json',
    )
  })
})

test.each(['src/a.ts', 'a.py', 'data.json', 'notes.txt', 'recheck.sh', 'test/fixtures/a.test.ts'])(
  '%s is not watched',
  (path) => {
    expect(isWatched(path, 'plain', gates)).toBe(false)
  },
)

test('a finding is one short line that keeps the end of the path', () => {
  const [line] = findings({path: `${'deep/'.repeat(40)}new\nline.test.ts`, before: "it('a', () => {})"})
  expect(line).toMatch(/^deleted the test file ….{50,62}$/)
  expect(line).toMatch(/new line\.test\.ts$/)
})

const repeated = [
  ' ',
  '\n',
  'a',
  '"',
  '\\',
  '`${',
  '/*',
  '=/[',
  '[',
  "it('a',",
  'test.each(',
  'assert(',
  '@Test ',
  '#[test]',
  'def test_a(',
  '<<~A\n',
  '<plugin>',
  'test {',
  '//noqa\n',
]

test.each([
  ...languages.map(({path}) => path),
  'package.json',
  'Makefile',
  'pom.xml',
  'build.gradle',
  'tox.ini',
  '.travis.yml',
])('does not hang or overflow on a huge, repetitive %s', (path) => {
  for (const piece of repeated) {
    const before = piece.repeat(150_000 / piece.length)
    expect(() => findings({path, before, after: `${before}x`}), piece).not.toThrow()
  }
})
