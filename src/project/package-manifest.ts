import {join} from 'node:path'
import * as z from 'zod'
import {readText} from '../system/files'
import {isRecord, parseLoosely} from './json-file'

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
  const manifest = parseLoosely(readText(join(dir, 'package.json')) ?? '')
  return manifestSchema.parse(isRecord(manifest) ? manifest : {})
}
