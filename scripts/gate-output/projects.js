// Small projects with old failures, and the commands and changes whose output is recorded.
// A case is [command, files to add or replace].
const nodeHead = "import {after, describe, it, test} from 'node:test'\nimport assert from 'node:assert'\n"
const nodeTests = `describe('cart', () => {
  it('adds', () => {})
  describe('total', () => { it('rounds #1', () => assert.equal(1, 2)) })
})
test('parent', async (t) => {
  await t.test('good child', () => {})
  await t.test('bad child', () => { throw new Error('not ok 1 - quoted\\n✖ quoted (1ms)') })
})
test('later', {todo: true}, () => assert.fail())
test('skipped', {skip: true}, () => {})
`
const nodeCases = {
  old: {},
  moved: {'test/cart.test.mjs': `${nodeHead}\n\ntest('first', () => {})\n${nodeTests}`},
  broken: {
    'test/load.test.mjs': "import 'missing-package'\n",
    'test/hook.test.mjs': `${nodeHead}describe('db', () => { after(() => { throw new Error('x') }); it('reads', () => {}) })
test('slow', {timeout: 20}, () => new Promise((resolve) => setTimeout(resolve, 200)))\n`,
    'test/late.test.mjs': `${nodeHead}test('leaks', () => { setTimeout(() => { throw new Error('late') }, 20) })\n`,
  },
  unloaded: {'test/cart.test.mjs': "import 'missing-package'\n", 'test/tax.test.mjs': "import 'missing-package'\n"},
}
const node = (program, reporter) => ({
  files: {
    'test/cart.test.mjs': nodeHead + nodeTests,
    'test/tax.test.mjs': `${nodeHead}test('is zero', () => {})\ntest('is due', () => assert.ok(false))\n`,
  },
  cases: Object.fromEntries(
    Object.entries(nodeCases).map(([name, files]) => [name, [`${program} --test --test-reporter=${reporter}`, files]]),
  ),
})

const cartTests = `describe('cart', () => {
  test('adds', () => { console.log('hello') })
  test('rounds', () => { expect(1).toBe(2) })
  test.each([1, 2])('holds %i', (n) => { expect(n).toBe(1) })
  test.skip('skipped', () => {})
})
`
const taxTests = "test('is zero', () => {})\ntest('is due', () => { throw new Error('no') })\n"
const passing = "test('passes', () => {})\n"
const suite = {'package.json': '{}', 'cart.test.js': cartTests, 'tax.test.js': taxTests}
const moved = {'cart.test.js': `\n\n${passing}${cartTests}`}
const hook = "describe('db', () => { afterAll(() => { throw new Error('x') }); test('reads', () => {}) })\n"
const uncovered = 'exports.f = (a) => {\n  return a\n}\n'
const manifest = (name, scripts, rest) => JSON.stringify({name, version: '1.0.0', scripts, ...rest})
const vitest = 'vitest run --globals'

const pythonTests = `import pytest
def test_adds(): pass
class TestTotal:
    def test_rounds(self): assert 1 == 2
@pytest.mark.parametrize("text", ["ok", "a - b"])
def test_holds(text): assert text == "ok"
@pytest.fixture
def db(): raise RuntimeError("down")
def test_reads(db): pass
@pytest.mark.xfail
def test_later(): assert False
`
const goTests = `package cart
import "testing"
func TestAdds(t *testing.T) {}
func TestTotal(t *testing.T) {
  t.Run("rounds up", func(t *testing.T) { t.Error("no") })
  t.Run("sums", func(t *testing.T) {})
}
`
const goTax = (body, imports = '') =>
  `package tax\nimport "testing"\n${imports}\nfunc TestDue(t *testing.T) { ${body} }\n`
const goLints = 'package cart\nimport "os"\nfunc Empty() { os.Remove("a") }\nfunc spare() {}\n'
const clippy = 'cargo clippy --all-targets -- -D warnings'
const rustLints = `#[cfg(test)]
pub fn zero() -> u8 { return 0; }
pub fn one() -> u8 { let unused = 0; return 1; }
`
const rustLib = `/// \`\`\`
/// assert_eq!(shop::one(), 2);
/// \`\`\`
pub fn one() -> i32 { 1 }
#[cfg(test)]
mod tests {
    #[test] fn adds() {}
    #[test] fn rounds() { assert_eq!(1, 2) }
    #[test] #[ignore] fn later() {}
}
`
const typeErrors = "export const a: number = 'a'\nexport const f: (n: number) => void = (s: string) => s\n"
const lintErrors = 'const unused = 1\nmissing()\ndebugger\n'
const pythonTypes = 'a: int = "a"\ndef f() -> None: pass\ndef f() -> None: pass\n'
const tsconfig =
  '{"compilerOptions": {"strict": true, "noEmit": true, "types": [], "lib": ["es5"]}, "include": ["src"]}'

export const projects = {
  'node20-tap': node('"$NODE_20"', 'tap'),
  'node20-spec': node('"$NODE_20"', 'spec'),
  'node24-tap': node('"$NODE_24"', 'tap'),
  'node24-spec': node('"$NODE_24"', 'spec'),
  vitest: {
    files: suite,
    cases: {
      old: [vitest],
      moved: [`env -u NO_COLOR FORCE_COLOR=1 ${vitest} --reporter=verbose`, moved],
      broken: [
        vitest,
        {
          'load.test.js': "import 'missing-package'\n",
          'hook.test.js': hook,
          'late.test.js':
            "test('leaks', async () => { Promise.reject(new Error('late')); await new Promise((r) => setTimeout(r, 20)) })\n",
        },
      ],
      unloaded: [vitest, {'cart.test.js': "import 'missing-package'\n", 'tax.test.js': "import 'missing-package'\n"}],
      bail: [`${vitest} --bail=1 --no-file-parallelism`],
      fewer: [`${vitest} -t rounds`],
      coverage: [
        `${vitest} --coverage --coverage.reportOnFailure --coverage.include=lib.js --coverage.thresholds.lines=90`,
        {'lib.js': uncovered},
      ],
      junit: [`${vitest} --reporter=junit`],
      'junit-unloaded': [`${vitest} --reporter=junit cart`, {'cart.test.js': "import 'missing-package'\n"}],
    },
  },
  jest: {
    files: suite,
    cases: {
      old: ['jest'],
      moved: ['env -u NO_COLOR jest --verbose --colors', moved],
      // With more than 20 files, Jest prints every failure a second time.
      many: ['jest -i', Object.fromEntries(Array.from({length: 20}, (_, n) => [`more${n}.test.js`, passing]))],
      broken: ['jest', {'load.test.js': "require('missing-package')\n", 'hook.test.js': hook}],
      unloaded: [
        'jest',
        {'cart.test.js': "require('missing-package')\n", 'tax.test.js': "require('missing-package')\n"},
      ],
      bail: ['jest -i --bail'],
      coverage: [
        `jest --coverage --collectCoverageFrom=lib.js --coverageThreshold='{"global":{"lines":90}}'`,
        {'lib.js': uncovered},
      ],
    },
  },
  pytest: {
    files: {'tests/test_cart.py': pythonTests},
    cases: {
      old: ['pytest'],
      moved: ['pytest -q --color=yes', {'tests/test_cart.py': `def test_first(): pass\n\n${pythonTests}`}],
      parallel: ['pytest -v -n 2'],
      unloaded: ['pytest', {'tests/test_load.py': 'import missing_package\n'}],
      bail: ['pytest -x'],
      exit: ['pytest', {'tests/test_exit.py': 'import pytest\ndef test_exit(): pytest.exit("enough")\n'}],
      unnamed: ['pytest -rN'],
      coverage: ['pytest --cov=lib --cov-fail-under=90', {'lib/tax.py': 'a = 1\n'}],
      junit: ['pytest --junitxml=report.xml >/dev/null; cat report.xml'],
    },
  },
  go: {
    files: {'go.mod': 'module example.com/shop\ngo 1.21\n', 'cart/cart_test.go': goTests, 'tax/tax_test.go': goTax('')},
    cases: {
      old: ['go test ./...'],
      moved: ['go test -v ./...', {'cart/cart_test.go': `\n\n${goTests}`}],
      folder: ['cd cart && go test'],
      broken: ['go test ./...', {'tax/tax_test.go': goTax('missing()')}],
      panic: ['go test ./...', {'tax/tax_test.go': goTax('panic("no")')}],
      exit: ['go test ./...', {'cart/z_test.go': goTax('os.Exit(1)', 'import "os"').replace('tax', 'cart')}],
      unloaded: ['go test ./cart', {'cart/cart_test.go': 'package cart\nimport _ "example.com/missing"\n'}],
    },
  },
  golangci: {
    files: {'go.mod': 'module example.com/shop\ngo 1.21\n', 'cart/cart.go': goLints},
    cases: {
      old: ['golangci-lint run'],
      moved: ['golangci-lint run --color=always', {'cart/cart.go': `\n\n${goLints}`}],
      twice: ['golangci-lint run', {'cart/cart.go': `${goLints}func Drop() { os.Remove("b") }\n`}],
      unloaded: ['golangci-lint run', {'cart/cart.go': `${goLints}func Drop() { missing() }\n`}],
    },
  },
  cargo: {
    files: {
      'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
      'src/lib.rs': rustLib,
      'tests/tax.rs': '#[test] fn is_zero() {}\n#[test] fn is_due() { panic!("no") }\n',
    },
    cases: {
      old: ['cargo test --no-fail-fast'],
      moved: ['cargo test --no-fail-fast -q --color=always', {'src/lib.rs': `\n\n${rustLib}`}],
      bail: ['cargo test'],
      unloaded: ['cargo test', {'tests/tax.rs': '#[test] fn is_due() { missing() }\n'}],
      abort: ['cargo test --no-fail-fast', {'tests/tax.rs': '#[test] fn is_due() { std::process::abort() }\n'}],
    },
  },
  clippy: {
    files: {'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n', 'src/lib.rs': rustLints},
    cases: {
      old: [clippy],
      moved: [clippy.replace(' -- ', ' -q --color=always -- '), {'src/lib.rs': `${'\n'.repeat(12)}${rustLints}`}],
      twice: [clippy, {'src/lib.rs': `${rustLints}pub fn two() -> u8 { return 2; }\n`}],
      unloaded: [clippy, {'src/lib.rs': `${rustLints}pub fn two() { missing() }\n`}],
      syntax: [clippy, {'src/lib.rs': `${rustLints}pub fn (\n`}],
      tests: ['cargo test', {'src/lib.rs': `#![deny(warnings)]\n${rustLints}`}],
    },
  },
  tsc: {
    files: {'tsconfig.json': tsconfig, 'src/cart.ts': typeErrors},
    cases: {
      old: ['tsc'],
      moved: ['tsc --pretty', {'src/cart.ts': `\n\n${typeErrors}`}],
      twice: ['tsc', {'src/cart.ts': `${typeErrors}export const b: number = 'b'\n`}],
      syntax: ['tsc', {'src/tax.ts': 'export const = (\n'}],
      unloaded: ['tsc', {'src/cart.ts': "export {a} from 'missing-package'\n"}],
    },
  },
  eslint: {
    files: {
      'eslint.config.mjs': "export default [{rules: {'no-unused-vars': 2, 'no-undef': 2, 'no-debugger': 1}}]\n",
      'src/cart.js': lintErrors,
    },
    cases: {
      old: ['eslint .'],
      moved: ['eslint --color .', {'src/cart.js': `${'\n'.repeat(12)}${lintErrors}debugger\n`}],
      syntax: ['eslint .', {'src/tax.js': 'const = (\n'}],
      warnings: ['eslint --max-warnings 0 .', {'src/cart.js': 'debugger\n'}],
    },
  },
  mypy: {
    files: {'cart.py': pythonTypes},
    cases: {
      old: ['mypy .'],
      moved: ['mypy --pretty --show-column-numbers .', {'cart.py': `\n\n${pythonTypes}`}],
      syntax: ['mypy .', {'tax.py': 'def (\n'}],
      unloaded: ['mypy .', {'cart.py': 'import missing_package\n'}],
    },
  },
  workspace: {
    files: {
      'package.json': manifest('shop', {}, {workspaces: ['packages/*'], packageManager: 'npm@10.0.0'}),
      'pnpm-workspace.yaml': 'packages: [packages/*]\n',
      'turbo.json': '{"tasks": {"test": {}}}',
      'packages/a/package.json': manifest('a', {test: vitest}),
      'packages/a/tax.test.js': taxTests,
      'packages/b/package.json': manifest('b', {test: vitest}),
      'packages/b/tax.test.js': taxTests,
    },
    cases: Object.fromEntries(
      Object.entries({
        npm: 'npm test --workspaces',
        pnpm: 'pnpm -r --no-bail test',
        'pnpm-serial': 'pnpm -r --no-bail --workspace-concurrency=1 test',
        'pnpm-bail': 'pnpm -r test',
        'pnpm-serial-bail': 'pnpm -r --workspace-concurrency=1 test',
        turbo: 'turbo run test --continue',
        'turbo-bail': 'turbo run test --concurrency=1',
      }).flatMap(([name, command]) => {
        const change = (test) => [command, {'packages/b/package.json': manifest('b', {test})}]
        const others = [
          [`${name}-unknown`, change('exit 1')],
          [`${name}-chain`, change(`${vitest} && eslint .`)],
        ]
        return [[name, [command]], ...(name.endsWith('bail') ? [] : others)]
      }),
    ),
  },
}
