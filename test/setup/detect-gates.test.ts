import {join} from 'node:path'
import {expect, test} from 'vitest'
import {detectGates} from '../../src/setup/detect/gates'
import {Scratch} from '../support/scratch'

const scripts = (scripts: object, rest = {}) => ({'package.json': {scripts, ...rest}})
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
    {'pyproject.toml': '[tool.ruff]\n[tool.mypy]\n', 'uv.lock': '', 'tests/test_a.py': ''},
    ['uv run ruff check .', 'uv run mypy .', 'uv run pytest'],
  ],
  ['Python without checks', {'requirements.txt': 'flask\n'}, []],
  ['Make', {Makefile: '.PHONY: test\ntest := 1\nfmt lint: a\n\ttrue\ncheck:\n\ttrue\n'}, ['make lint', 'make check']],
  [
    'two languages, and a Makefile over them',
    {...tested, 'Cargo.toml': '', Makefile: 'test:\n'},
    ['npm test', 'cargo test'],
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
