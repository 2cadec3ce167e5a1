const lockfiles = new Set([
  'package-lock.json',
  'npm-shrinkwrap.json',
  'pnpm-lock.yaml',
  'yarn.lock',
  'bun.lock',
  'bun.lockb',
  'deno.lock',
  'uv.lock',
  'poetry.lock',
  'pdm.lock',
  'Pipfile.lock',
  'pylock.toml',
  'pixi.lock',
  'Cargo.lock',
  'go.sum',
  'go.work.sum',
  'Gemfile.lock',
  'gems.locked',
  'composer.lock',
  'mix.lock',
  'pubspec.lock',
  'Package.resolved',
  'Podfile.lock',
  'packages.lock.json',
  'paket.lock',
  'gradle.lockfile',
  'build.zig.zon',
])

/** Whether the file pins a project's dependencies, judged by its base name. */
export function isLockfile(path: string): boolean {
  const name = path.split(/[\\/]/).at(-1) ?? ''
  return lockfiles.has(name) || /^requirements.*\.txt$/.test(name)
}
