import {aimedAt} from '../model/from-elsewhere'
import {codeOf, messageOf, Problem} from '../model/problem'

export const folderFlag = {char: 'C', value: 'DIR', summary: 'Run as if started in this folder'}

const reasons: Record<string, string> = {
  ENOENT: 'there is no such folder',
  ENOTDIR: 'it is not a folder',
  EACCES: 'you may not enter it',
}

/** Like the working directory, this belongs to the process. */
let named: string | undefined

/** The folder that this process works in, if that is not where the user is. */
export function namedFolder(): string | undefined {
  return named
}

/** A message of ours, with its suggested commands as they work from where the user is. */
export function pasteable(message: string): string {
  return named ? aimedAt(named, message) : message
}

/** Obeys each `-C DIR` before `--`, and returns the other arguments. */
export function enterNamedFolder(argv: readonly string[]): string[] {
  const rest = [...argv]
  const others: string[] = []
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === '--') return [...others, word, ...rest]
    // With a space in it, the word is a text such as "-Clean up", unless = says otherwise.
    const joined = word.match(/^-C(?:=(.*)|(\S+))$/s)
    if (word === '-C' || joined) enter(joined ? (joined[1] ?? joined[2]) : rest.shift())
    else others.push(word)
  }
  return others
}

function enter(folder: string | undefined): void {
  const nextStep = "Give it your project's folder, as in -C ~/shop."
  if (!folder || folder === '--') throw new Problem('-C needs a folder.', nextStep)
  try {
    process.chdir(folder)
  } catch (error) {
    throw new Problem(`-C cannot use "${folder}": ${reasons[codeOf(error) ?? ''] ?? messageOf(error)}.`, nextStep)
  }
  named = process.cwd()
  process.env.PWD = named
}
