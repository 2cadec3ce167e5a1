import {
  copyFileSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readlinkSync,
  renameSync,
  rmdirSync,
  symlinkSync,
  unlinkSync,
} from 'node:fs'
import {dirname, join} from 'node:path'
import {codeOf} from '../model/problem'
import {bytesOf, isUtf8Name} from '../system/file-names'
import {namesIn, unlockAll} from '../system/odd-files'
import {platform} from '../system/platform/current'
import type {Project} from './locate'

/** A new folder for what can neither stay in the tree nor enter a commit. */
export function setAsideFolder(project: Project, label: string): string {
  const parent = join(project.state, 'set-aside')
  mkdirSync(parent, {recursive: true})
  return mkdtempSync(join(parent, `${label}-`))
}

/** The state folder may be on another file system than the tree. */
export function move(from: string, to: string): void {
  mkdirSync(bytesOf(dirname(to)), {recursive: true})
  try {
    if (isUtf8Name(from)) platform.rename(from, to)
    else renameSync(bytesOf(from), bytesOf(to))
  } catch (error) {
    // The folder is there already if something in it has been moved before.
    if (!['EXDEV', 'ENOTEMPTY'].includes(codeOf(error) ?? '')) throw error
    unlockAll(from)
    moveByCopy(from, to)
  }
}

/** Not `cpSync`, which takes only names in UTF-8. A fifo or a socket holds nothing to keep. */
function moveByCopy(from: string, to: string): void {
  const [source, target] = [bytesOf(from), bytesOf(to)]
  const stats = lstatSync(source)
  if (stats.isDirectory()) {
    mkdirSync(target, {recursive: true})
    for (const name of namesIn(from)) moveByCopy(join(from, name), join(to, name))
    rmdirSync(source)
    return
  }
  if (stats.isSymbolicLink()) symlinkSync(readlinkSync(source, 'buffer'), target)
  else if (stats.isFile()) copyFileSync(source, target)
  unlinkSync(source)
}
