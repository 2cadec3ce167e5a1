import {spawnSync} from 'node:child_process'
import {Problem} from '../model/problem'
import {shellWord} from '../model/text'
import {platform} from './platform/current'

/** Opens the file in the user's editor, and waits. As in git, the variable is a command line. */
export function openInEditor(file: string): void {
  const editor = process.env.VISUAL?.trim() || process.env.EDITOR?.trim()
  if (!editor)
    throw new Problem('Neither VISUAL nor EDITOR names an editor.', 'Set one, or use a flag such as --title.')
  const {command, args, verbatim} = platform.shell(`${editor} ${platform.shellName ? `"${file}"` : shellWord(file)}`)
  // It draws on stderr, so that stdout holds only our answer.
  const {status, signal, error} = spawnSync(command, args, {stdio: [0, 2, 2], windowsVerbatimArguments: verbatim})
  if (error) throw error
  if (status === 0) return
  const ending = signal ?? `exit code ${status}`
  throw new Problem(`The editor (${editor}) ended with ${ending}.`, 'Nothing was changed.')
}
