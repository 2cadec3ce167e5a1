import {spawn} from 'node:child_process'
import {once} from 'node:events'
import {Problem} from '../model/problem'
import {childEnvironment} from './child-environment'
import {platform} from './platform/current'
import {firstInstalled} from './programs'

/** Hands the file to the desktop. It does not wait, because an opener may last as long as the browser does. */
export async function openFile(file: string): Promise<void> {
  const openers = platform.openers(file)
  const opener = firstInstalled(openers)
  const names = openers.map(({command}) => command)
  if (!opener) throw new Problem(`There is no ${names.join(' or ')} to open it with.`, `Open ${file} yourself.`)
  const child = spawn(opener.command, opener.args, {env: childEnvironment(), detached: true, stdio: 'ignore'})
  await once(child, 'spawn')
  child.unref()
}
