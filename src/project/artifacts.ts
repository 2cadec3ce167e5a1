import {lstatSync, readFileSync, realpathSync} from 'node:fs'
import {join} from 'node:path'
import {unlessFails} from '../model/problem'
import {filesBelow} from '../system/files'

const mostImages = 10
const maxImageBytes = 5 * 2 ** 20

const signatures: [RegExp, string][] = [
  [/^\x89PNG/, 'image/png'],
  [/^\xff\xd8\xff/, 'image/jpeg'],
  [/^GIF8/, 'image/gif'],
  [/^RIFF.{4}WEBP/s, 'image/webp'],
]

/** The images that an agent left in its artifacts folder. */
export function listImages(folder: string): string[] {
  const named = filesBelow(folder).filter((name) => /\.(png|jpe?g|gif|webp)$/i.test(name))
  const files = named
    .sort()
    .slice(0, mostImages * 2)
    .map((name) => join(folder, name))
  return files.filter(readImage).slice(0, mostImages)
}

/** These leave the machine, so a link of any kind, which could lead to any file of the user's, is no image. */
export function readImage(path: string): {bytes: Buffer; type: string} | undefined {
  return unlessFails(() => {
    const stats = lstatSync(path)
    if (!stats.isFile() || stats.nlink > 1 || stats.size > maxImageBytes || realpathSync(path) !== path)
      return undefined
    const bytes = readFileSync(path)
    const type = signatures.find(([start]) => start.test(bytes.toString('latin1', 0, 12)))?.[1]
    return type ? {bytes, type} : undefined
  })
}
