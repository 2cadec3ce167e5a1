import {statSync} from 'node:fs'
import {dirname, join} from 'node:path'
import * as z from 'zod'
import {parseLoosely} from '../../project/json-file'
import type {Project} from '../../project/locate'
import {type PackageManifest, packageManifest} from '../../project/package-manifest'
import {filesBelow, listFolder, readText} from '../../system/files'

const table = z.record(z.string(), z.unknown()).catch({})
const runsCommands =
  /^(\.lintstagedrc.*|lint-staged\.config\..*|\.pre-commit-config\.ya?ml|\.?lefthook\.ya?ml|makefile|\.?justfile|taskfile\.ya?ml|\.gitlab-ci\.yml)$/i
const manifestCommands = ['scripts', 'lint-staged', 'nano-staged', 'simple-git-hooks', 'husky']

/** A folder that checks may run from: the project's own, or one above it in the repository. */
export class Place {
  readonly manifest: PackageManifest
  /** The gates, and what scripts, hooks and CI run here. */
  readonly commands: string
  private readonly files: string[]

  constructor(
    readonly dir: string,
    gates: readonly string[],
  ) {
    this.files = listFolder(dir).filter((name) => statSync(join(dir, name), {throwIfNoEntry: false})?.isFile())
    this.manifest = packageManifest(dir)
    const inFolders = ['.husky', '.github/workflows'].flatMap((folder) =>
      filesBelow(join(dir, folder), (path) => path === '_').map((name) => `${folder}/${name}`),
    )
    this.commands = [
      ...gates,
      ...manifestCommands.map((key) => JSON.stringify(this.manifest[key], null, 1) ?? ''),
      ...[...this.files.filter((name) => runsCommands.test(name)), ...inFolders].map((name) => this.text(name)),
    ]
      .join('\n')
      .replace(/^\s*#.*/gm, '')
  }

  find(name: RegExp): string | undefined {
    return this.files.find((entry) => name.test(entry))
  }

  text(name: string): string {
    return readText(join(this.dir, name)) ?? ''
  }

  json(name: string): Record<string, unknown> {
    return table.parse(parseLoosely(this.text(name)))
  }
}

/** The project's folder first. */
export function placesOf({dir, repository}: Project, gates: readonly string[]): Place[] {
  const places = [new Place(dir, gates)]
  for (let folder = dir; folder !== (repository?.root ?? dir) && folder !== dirname(folder); ) {
    folder = dirname(folder)
    places.push(new Place(folder, []))
  }
  return places
}
