import type {Folder} from './folder'

const managerFiles = {
  pnpm: ['pnpm-lock.yaml', 'pnpm-workspace.yaml'],
  yarn: ['yarn.lock'],
  bun: ['bun.lock', 'bun.lockb'],
  npm: ['package-lock.json', 'npm-shrinkwrap.json'],
}

/** The `packageManager` of package.json, such as `yarn@4.1.0`. */
export function declaredManager(folder: Folder): string {
  return folder.manifest().packageManager ?? ''
}

export function packageManagerOf(folder: Folder): string {
  const named = folder
    .upwards()
    .map(
      (each) =>
        declaredManager(each).match(/^(npm|pnpm|yarn|bun)\b/)?.[0] ??
        Object.entries(managerFiles).find(([, names]) => each.has(...names))?.[0],
    )
  return named.find(Boolean) ?? 'npm'
}
