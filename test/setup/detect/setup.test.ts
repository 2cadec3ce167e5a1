import {join} from 'node:path'
import {expect, test} from 'vitest'
import {isLockfile} from '../../../src/model/lockfiles'
import {detectSetup} from '../../../src/setup/detect/setup'
import {Scratch} from '../../support/scratch'

const empty = (...names) => Object.fromEntries(names.map((name) => [name, '']))

function setupOf(files, folder = '.') {
  const scratch = new Scratch()
  for (const [name, content] of Object.entries(files)) scratch.write(name, content)
  return detectSetup(join(scratch.dir, folder), scratch.dir)
}

test.each([
  [empty('package.json'), undefined],
  [empty('Cargo.toml', 'Cargo.lock', 'go.mod', 'go.sum'), undefined],
  [empty('package.json', 'package-lock.json'), 'npm ci'],
  [empty('package.json', 'pnpm-lock.yaml'), 'pnpm install --frozen-lockfile'],
  [empty('package.json', 'yarn.lock'), 'yarn install --frozen-lockfile'],
  [{'package.json': {}, 'yarn.lock': '__metadata:\n  version: 8\n'}, 'yarn install --immutable'],
  [empty('package.json', 'bun.lockb'), 'bun install --frozen-lockfile'],
  [{'package.json': {packageManager: 'npm@10.0.0'}, ...empty('yarn.lock', 'package-lock.json')}, 'npm ci'],
  [empty('pyproject.toml', 'poetry.lock'), 'poetry install'],
  [empty('pyproject.toml', 'pdm.lock'), 'pdm sync'],
  [empty('Pipfile', 'Pipfile.lock'), 'pipenv sync --dev'],
  [empty('Gemfile', 'Gemfile.lock', 'mix.exs', 'mix.lock'), 'bundle install && mix deps.get'],
  [empty('composer.json', 'composer.lock'), 'composer install --no-interaction'],
  [empty('pubspec.yaml', 'pubspec.lock'), 'dart pub get --enforce-lockfile'],
  [empty('package.json', 'package-lock.json', 'pyproject.toml', 'uv.lock'), 'npm ci && uv sync --frozen'],
])('%j is installed by %s', (files, command) => {
  expect(setupOf(files)).toBe(command)
})

test.each([
  [empty('pnpm-workspace.yaml', 'pnpm-lock.yaml', 'apps/a/package.json'), 'pnpm install --frozen-lockfile'],
  [
    {'package.json': {workspaces: ['apps/*']}, ...empty('package-lock.json', 'apps/a/package.json')},
    'npm ci --prefix ../..',
  ],
  [{'pyproject.toml': '[tool.uv.workspace]', ...empty('uv.lock', 'apps/a/pyproject.toml')}, 'uv sync --frozen'],
  [empty('package.json', 'package-lock.json', 'apps/a/package.json'), undefined],
])('a lockfile above the project counts only in a workspace: %j', (files, command) => {
  expect(setupOf(files, 'apps/a')).toBe(command)
})

test('a lockfile is known by its base name', () => {
  const paths = ['a/Cargo.lock', 'go.sum', 'requirements-dev.txt', 'package.json', 'yarn.lock/notes', 'a.lock']
  expect(paths.filter(isLockfile)).toEqual(paths.slice(0, 3))
})
