import {relative} from 'node:path'
import {Folder, tableAt} from './folder'
import {declaredManager, packageManagerOf} from './package-scripts'
import {dartTool} from './toolchains'

interface Installer {
  lockfiles: string[]
  command: (folder: Folder, locked: Folder) => string | undefined
}

const node = (manager: string, lockfiles: string[], command: Installer['command']): Installer => ({
  lockfiles,
  command: (folder, locked) => (packageManagerOf(folder) === manager ? command(folder, locked) : undefined),
})

/** For each manifest, the first installer that has a lockfile wins. */
const installers: Record<string, Installer[]> = {
  'package.json': [
    node('pnpm', ['pnpm-lock.yaml'], () => 'pnpm install --frozen-lockfile'),
    node('yarn', ['yarn.lock'], (_, locked) => `yarn install ${isBerry(locked) ? '--immutable' : '--frozen-lockfile'}`),
    node('bun', ['bun.lock', 'bun.lockb'], () => 'bun install --frozen-lockfile'),
    // Within a workspace's member, npm would install that member alone, without the tools of the root.
    node('npm', ['package-lock.json', 'npm-shrinkwrap.json'], (folder, locked) =>
      folder.path === locked.path
        ? 'npm ci'
        : `npm ci --prefix ${relative(folder.path, locked.path).replaceAll('\\', '/')}`,
    ),
    {lockfiles: ['deno.lock'], command: () => 'deno install --frozen'},
  ],
  'pyproject.toml': [
    {lockfiles: ['uv.lock'], command: () => 'uv sync --frozen'},
    {lockfiles: ['poetry.lock'], command: () => 'poetry install'},
    {lockfiles: ['pdm.lock'], command: () => 'pdm sync'},
  ],
  Pipfile: [{lockfiles: ['Pipfile.lock'], command: () => 'pipenv sync --dev'}],
  Gemfile: [{lockfiles: ['Gemfile.lock'], command: () => 'bundle install'}],
  'composer.json': [{lockfiles: ['composer.lock'], command: () => 'composer install --no-interaction'}],
  'mix.exs': [{lockfiles: ['mix.lock'], command: () => 'mix deps.get'}],
  'pubspec.yaml': [
    {lockfiles: ['pubspec.lock'], command: (folder) => `${dartTool(folder)} pub get --enforce-lockfile`},
  ],
}

/** What a folder has if the folders below it share its lockfile. Other manifests have no workspaces. */
const workspaceSigns: Record<string, (folder: Folder) => boolean> = {
  'package.json': (folder) => folder.has('pnpm-workspace.yaml') || 'workspaces' in folder.manifest(),
  'pyproject.toml': (folder) => 'workspace' in tableAt(folder.data('pyproject.toml'), 'tool', 'uv'),
  'pubspec.yaml': (folder) => 'workspace' in tableAt(folder.data('pubspec.yaml')),
}

/** The command that installs the locked dependencies of the project in `dir`. It reads files and runs nothing. */
export function detectSetup(dir: string, root: string = dir): string | undefined {
  const folder = new Folder(dir, root)
  const commands = Object.keys(installers).flatMap((manifest) => installCommand(folder, manifest) ?? [])
  return commands.join(' && ') || undefined
}

function installCommand(folder: Folder, manifest: string): string | undefined {
  if (!folder.has(manifest)) return undefined
  return folder
    .upwards()
    .filter((each) => each === folder || workspaceSigns[manifest]?.(each))
    .flatMap((each) =>
      installers[manifest]?.map(({lockfiles, command}) => each.has(...lockfiles) && command(folder, each)),
    )
    .find((command) => typeof command === 'string')
}

function isBerry(folder: Folder): boolean {
  return /^__metadata:/m.test(folder.text('yarn.lock')) || /^yarn@(?!1\.)\d/.test(declaredManager(folder))
}
