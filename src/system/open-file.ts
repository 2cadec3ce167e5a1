import {spawn} from 'node:child_process'
import {once} from 'node:events'
import {Problem} from '../model/problem'
import {findProgram} from './programs'

/** Hands the file to the desktop. It does not wait, because an opener may last as long as the browser does. */
export async function openFile(file: string): Promise<void> {
  const names = process.platform === 'darwin' ? ['open'] : ['wslview', 'xdg-open']
  const opener = names.map(findProgram).find(Boolean)
  if (!opener) throw new Problem(`There is no ${names.join(' or ')} to open it with.`, `Open ${file} yourself.`)
  const child = spawn(opener, [file], {detached: true, stdio: 'ignore'})
  await once(child, 'spawn')
  child.unref()
}
