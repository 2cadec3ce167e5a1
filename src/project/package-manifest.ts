import {join} from 'node:path'
import {parse} from 'jsonc-parser'
import * as z from 'zod'
import {readText} from '../system/files'

const texts = z.record(z.string(), z.string().catch('')).catch({})
const manifestSchema = z.looseObject({
  packageManager: z.string().catch(''),
  scripts: texts,
  dependencies: texts,
  devDependencies: texts,
})

export type PackageManifest = z.infer<typeof manifestSchema>

/** What a folder's package.json says. Whatever is missing or malformed reads as empty. */
export function packageManifest(dir: string): PackageManifest {
  return manifestSchema.parse({...parse(readText(join(dir, 'package.json')) ?? '')})
}
