import {existsSync} from 'node:fs'
import {dirname, join} from 'node:path'
import {parse as parseJsonc} from 'jsonc-parser'
import {parse as parseToml} from 'smol-toml'
import {parse as parseYaml} from 'yaml'
import * as z from 'zod'
import {unlessFails} from '../../model/problem'
import {type PackageManifest, packageManifest} from '../../project/package-manifest'
import {listFolder, readText} from '../../system/files'

/** A folder of someone's repository. A file that is missing or broken reads as empty, since it proves nothing. */
export class Folder {
  /** `root` is as far up as a workspace may begin. */
  constructor(
    readonly path: string,
    readonly root: string,
  ) {}

  at(path: string): Folder {
    return new Folder(join(this.path, path), this.root)
  }

  has(...names: string[]): boolean {
    return names.some((name) => existsSync(join(this.path, name)))
  }

  list(name = '.'): string[] {
    return unlessFails(() => listFolder(join(this.path, name))) ?? []
  }

  /** The text of the first of `names` that has any. */
  text(...names: string[]): string {
    const texts = names.map((name) => unlessFails(() => readText(join(this.path, name))))
    return (texts.find(Boolean) ?? '').replaceAll('\r\n', '\n')
  }

  /** A JSON, TOML or YAML file, by its extension. */
  data(name: string): unknown {
    const text = this.text(name)
    if (/\.jsonc?$/.test(name)) return parseJsonc(text)
    if (name.endsWith('.toml')) return unlessFails(() => parseToml(text))
    return unlessFails(() => parseYaml(text, {merge: true, logLevel: 'error'}))
  }

  manifest(): Partial<PackageManifest> {
    return unlessFails(() => packageManifest(this.path)) ?? {}
  }

  /** This folder, then each above it as far as the root. */
  upwards(): Folder[] {
    const parent = dirname(this.path)
    return this.path === this.root || this.path === parent ? [this] : [this, ...new Folder(parent, this.root).upwards()]
  }
}

const tableSchema = z.record(z.string(), z.unknown()).catch({})

/** The table at `keys` within parsed data, or an empty one. */
export function tableAt(data: unknown, ...keys: string[]): Record<string, unknown> {
  return keys.reduce((table, key) => tableSchema.parse(table[key]), tableSchema.parse(data))
}

/** The strings in a value that is one string, or a list at any depth. */
export function stringsIn(value: unknown): string[] {
  return [value].flat(10).filter((item) => typeof item === 'string')
}
