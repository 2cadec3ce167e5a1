import {execSync} from 'node:child_process'
import {join} from 'node:path'
import {expect, test} from 'vitest'
import which from 'which'
import {detectGates} from '../../../src/setup/detect/gates'
import {Scratch} from '../../support/scratch'

const scripts = (scripts: object, rest = {}) => ({'package.json': {scripts, ...rest}})
const ci = (...steps) =>
  workflow({on: 'push', jobs: {check: {steps: steps.map((step) => (typeof step === 'string' ? {run: step} : step))}}})
const workflow = (content, name = 'ci') => ({[`.github/workflows/${name}.yml`]: JSON.stringify(content)})
const poetry = {'pyproject.toml': '[tool.ruff]\n[tool.mypy]\n', 'poetry.lock': '', 'tests/test_a.py': ''}
const members = (a, b) => ({
  'pnpm-workspace.yaml': 'packages: [packages/*]',
  'packages/a/package.json': {scripts: a},
  'packages/b/package.json': {scripts: b},
})
const tested = scripts({test: 'vitest run'})

test.each([
  ['nothing', {}, []],
  [
    'npm scripts, quick ones first',
    scripts({test: 'jest -w 2', lint: 'eslint .', build: 'tsc', typecheck: 'tsc --noEmit', dev: 'vite'}),
    ['npm run typecheck', 'npm run lint', 'npm test'],
  ],
  ['a build in place of a type check', scripts({build: 'tsc -b'}), ['npm run build']],
  ['pnpm', {...tested, 'pnpm-lock.yaml': ''}, ['pnpm test']],
  ['yarn', {...tested, 'yarn.lock': ''}, ['yarn test']],
  ['bun', {...tested, 'bun.lock': ''}, ['bun run test']],
  ['a declared manager', {...scripts({test: 'ava'}, {packageManager: 'pnpm@9.1.0'}), 'yarn.lock': ''}, ['pnpm test']],
  ['the placeholder test', scripts({test: 'echo "Error: no test specified" && exit 1'}), []],
  ['watchers', scripts({test: 'jest --watchAll', typecheck: 'tsc -w', lint: 'nodemon -x eslint'}), []],
  ['a watcher with a one-off twin', scripts({test: 'vitest watch', 'test:ci': 'vitest run'}), ['npm run test:ci']],
  ['watching turned off', scripts({test: 'ng test --watch false'}), ['npm test']],
  ['a runner that watches outside CI', scripts({test: 'react-scripts test'}), ['CI=true npm test']],
  ['a broken package.json', {'package.json': '{"scripts": ['}, []],
  ['Cargo', {'Cargo.toml': ''}, ['cargo test']],
  ['Go', {'go.mod': ''}, ['go vet ./...', 'go test ./...']],
  ['Python', {'requirements.txt': 'pytest==8\n'}, ['python3 -m pytest']],
  ['a virtual environment', {'pytest.ini': '', '.venv/bin/python': ''}, ['.venv/bin/python -m pytest']],
  [
    'uv',
    {'pyproject.toml': 'dev = ["ruff>=1", "mypy"]\n[tool.ruff]\n[tool.mypy]\n', 'uv.lock': '', 'tests/test_a.py': ''},
    ['uv run mypy .', 'uv run ruff check .', 'uv run pytest'],
  ],
  ['Python without checks', {'requirements.txt': 'flask\n'}, []],
  ['Make', {Makefile: '.PHONY: test\ntest := 1\nfmt lint: a\n\ttrue\ncheck:\n\ttrue\n'}, ['make lint', 'make check']],
  [
    'two languages, and a Makefile over them',
    {...tested, 'Cargo.toml': '', Makefile: 'test:\n'},
    ['npm test', 'cargo test'],
  ],
  ['settings for tools that nothing runs', poetry, ['poetry run pytest']],
  ['a script of several tools', scripts({test: 'xo && ava'}), ['npx --no-install xo', 'npx --no-install ava']],
  [
    'a script of scripts',
    scripts({test: 'run-s lint unit', lint: 'eslint .', unit: 'mocha'}),
    ['npm run lint', 'npm run unit'],
  ],
  ['a script with a step that is no check', scripts({test: 'node prepare.js && xo && ava'}), ['npm test']],
  ['scripts that call each other', scripts({test: 'npm run a', a: 'npm test'}), ['npm test']],
  ['the harmless part of a script that rewrites', scripts({test: 'eslint --fix . && jest'}), ['npx --no-install jest']],
  [
    'a workspace',
    {...scripts({}), ...members({test: 'jest'}, {test: 'ava'})},
    ['pnpm -r --no-bail --workspace-concurrency=1 run test'],
  ],
  [
    'a workspace with a member that rewrites',
    {...scripts({lint: 'turbo run lint'}), ...members({lint: 'eslint .'}, {lint: 'eslint --fix .'})},
    [],
  ],
  ['a Cargo workspace', {'Cargo.toml': '[workspace]\nmembers = ["a"]'}, ['cargo test --workspace']],
  [
    'a Go workspace',
    {'go.work': 'go 1.22\nuse (\n\t./a\n\t./b\n)\n'},
    ['go vet ./a/... ./b/...', 'go test ./a/... ./b/...'],
  ],
  ['Maven', {'pom.xml': '', mvnw: ''}, ['./mvnw -B --fail-at-end test']],
  ['Gradle', {'build.gradle.kts': '', gradlew: ''}, ['./gradlew check --continue']],
  ['.NET', {'App.sln': '', 'App.csproj': ''}, ['dotnet test "App.sln"']],
  ['Ruby', {Gemfile: '', Rakefile: 'Rake::TestTask.new'}, ['bundle exec rake test']],
  [
    'PHP',
    {'composer.json': {scripts: {test: '@unit', unit: 'phpunit', lint: 'php-cs-fixer fix'}}},
    ['composer run test'],
  ],
  ['Elixir', {'mix.exs': ''}, ['mix test']],
  ['Swift', {'Package.swift': '.testTarget(name: "A")', 'CMakeLists.txt': ''}, ['swift test']],
  [
    'Flutter',
    {'pubspec.yaml': 'dependencies:\n  flutter: {sdk: flutter}', 'test/a.dart': ''},
    ['flutter analyze', 'flutter test'],
  ],
  ['Deno', {'deno.jsonc': '// tasks\n{"tasks": {"test": "deno test -A", "check": "deno fmt"}}'}, ['deno task test']],
  ['Zig', {'build.zig': 'b.step("test", "")'}, ['zig build test']],
  ['just', {'go.mod': '', justfile: 'test *args:\n  go test -tags x ./...\n'}, ['go vet ./...', 'just test']],
  [
    'a Taskfile',
    {'Taskfile.yml': 'tasks:\n  lint: {deps: [fix]}\n  fix: gofmt -w .\n  test: {cmds: [./run]}'},
    ['task test'],
  ],
  ['a Make target that needs a formatter', {Makefile: 'FIX = --fix\nlint: mend\nmend:\n\t@ruff check $(FIX)\n'}, []],
  [
    'CI over the names of scripts',
    {
      ...scripts({lint: 'xo', style: 'prettier -c .', test: 'ava'}),
      ...ci('npm ci', 'npm run style\nnpm test -- --coverage'),
    },
    ['npm run style', 'npm test'],
  ],
  [
    'CI with a matrix of scripts',
    {
      ...scripts({style: 'xo', unit: 'ava'}),
      ...workflow({
        on: ['push'],
        jobs: {a: {strategy: {matrix: {s: ['style', 'unit']}}, steps: [{run: `npm run \${{ matrix.s }}`}]}},
      }),
    },
    ['npm run style', 'npm run unit'],
  ],
  [
    'CI arguments',
    {...poetry, ...ci(`mypy src\npytest --cov src -n \${{ matrix.n }} tests`)},
    ['poetry run mypy src', 'poetry run pytest tests'],
  ],
  [
    'CI that runs no tests',
    {'go.mod': '', ...ci({uses: 'golangci/golangci-lint-action@v6'})},
    [
      'golangci-lint run --max-same-issues=0 --max-issues-per-linter=0 --allow-serial-runners',
      'go vet ./...',
      'go test ./...',
    ],
  ],
  [
    'CI steps that may fail, rewrite or run elsewhere',
    {
      ...poetry,
      ...ci(
        'mypy . || true',
        {run: 'flake8', 'continue-on-error': true},
        'black .',
        'pre-commit run -a',
        'cd docs && pylint .',
        'pytest',
      ),
    },
    ['poetry run pytest'],
  ],
  [
    'CI of another project',
    {...poetry, ...ci({uses: 'actions/checkout@v4', with: {repository: 'a/b'}}, 'mypy .')},
    ['poetry run pytest'],
  ],
  [
    'a scheduled workflow',
    {...poetry, ...workflow({on: {schedule: []}, jobs: {a: {steps: [{run: 'mypy .'}]}}})},
    ['poetry run pytest'],
  ],
  [
    'the default environments of tox',
    {
      'tox.ini':
        '[tox]\nenvlist = py{311,312},lint\n[testenv:lint]\ncommands = flake8 src\n[testenv:other]\ncommands = mypy',
    },
    ['python3 -m flake8 src'],
  ],
  ['a broken workflow', {...tested, '.github/workflows/ci.yml': 'jobs: [: {'}, ['npm test']],
  [
    'GitLab, as saved on Windows',
    {
      'Cargo.toml': '',
      '.gitlab-ci.yml':
        '\ufeffa:\r\n  script:\r\n    - cargo fmt --check\r\n    - cargo test --all-features --verbose\r\n',
    },
    ['cargo fmt --check', 'cargo test --all-features'],
  ],
  [
    'tox',
    {
      'tox.ini': '[testenv]\ncommands = pytest {posargs:t}\n[testenv:types]\ncommands =\n  mypy src\n',
      ...ci('tox -e py,types'),
    },
    ['python3 -m mypy src', 'python3 -m pytest t'],
  ],
  [
    'nox',
    {'setup.py': '', 'noxfile.py': 'def tests(session):\n    session.run("pytest", "t", *session.posargs)\n'},
    ['python3 -m pytest t'],
  ],
  [
    'a shell script',
    {...poetry, 'bin/check': '#!/bin/sh\nFILES="a b"\nruff check $FILES\npytest "$@"\n', ...ci('bin/check')},
    ['poetry run ruff check a b', 'poetry run pytest'],
  ],
])('%s', (_, files, gates) => {
  const scratch = new Scratch()
  for (const [name, content] of Object.entries(files)) scratch.write(name, content)
  expect(detectGates(scratch.dir)).toEqual(gates)
})

test('a package in a workspace uses the manager of the workspace', () => {
  const {dir} = new Scratch().write('pnpm-lock.yaml', '').write('apps/web/package.json', tested['package.json'])
  expect(detectGates(join(dir, 'apps/web'), dir)).toEqual(['pnpm test'])
})

test.each([
  'biome lint --write',
  'prettier -w .',
  'jest -u',
  'vitest run --update',
  'cargo fmt',
  'ruff format .',
  'git ls-files | xargs black',
  'npm run style -- --fix',
  'npm run mend',
  'run-p style me*',
  'concurrently "npm:style" "npm:mend"',
  'pnpm run "/^me.*/"',
  'cd sub && npm run other',
  'npm --prefix sub run other',
  'sh mend.sh',
  'npm run hooked',
  'pre-commit run -a',
  'npm publish',
  'wrangler deploy',
])('a script that runs %s is no gate', (lint) => {
  const {dir} = new Scratch()
    .write('package.json', {
      scripts: {lint, style: 'eslint .', mend: 'eslint --fix .', hooked: './check', prehooked: 'xo --fix'},
    })
    .write('sub/package.json', {scripts: {other: 'xo --fix'}})
    .write('mend.sh', 'gofmt -w .')
  expect(detectGates(dir).filter((gate) => gate !== 'npm run style')).toEqual([])
})

test('a project in a folder takes the steps of CI that run there', () => {
  const scratch = new Scratch().write('api/setup.py', '')
  const [[file, content]] = Object.entries(ci('flake8', {run: 'pytest unit', 'working-directory': './api'}))
  expect(detectGates(join(scratch.write(file, content).dir, 'api'), scratch.dir)).toEqual(['python3 -m pytest unit'])
})

test.skipIf(!which.sync('cmake', {nothrow: true}))('the CMake gate runs the tests and leaves the tree clean', () => {
  const project = (result) =>
    `cmake_minimum_required(VERSION 3.20)\nproject(a NONE)\noption(A_BUILD_TESTS "" OFF)\nif(A_BUILD_TESTS)\nenable_testing()\nadd_test(NAME t COMMAND cmake -E ${result})\nendif()\n`
  const scratch = new Scratch().write('CMakeLists.txt', project(true))
  const run = (command) => execSync(command, {cwd: scratch.dir, encoding: 'utf8', stdio: 'pipe'})
  const [gate] = detectGates(scratch.dir)
  expect(run(gate)).toContain('100% tests passed')
  expect(run('git init -q && git status --porcelain')).not.toContain('cmake-build')
  scratch.write('CMakeLists.txt', project(false))
  expect(() => run(gate)).toThrow()
})
