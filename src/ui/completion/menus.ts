import type {Command, Interfaces} from '@oclif/core'
import {builtInAgents} from '../../agents/registry'
import {folderFlag} from '../../system/named-folder'

/** What may be typed for a value. No choices: free text. */
export type Values = 'files' | readonly string[]

export interface FlagEntry {
  name?: string
  char?: string
  summary: string
  repeatable: boolean
  /** Missing for a switch. */
  values?: Values
}

/** What may follow a command's words: none for the program itself, `task`, or `task add`. */
export interface Menu {
  words: string
  subcommands: {name: string; summary: string}[]
  flags: FlagEntry[]
  values: Values
}

const helpFlag: FlagEntry = {name: 'help', char: 'h', summary: 'Show the help', repeatable: false}
const folderEntry: FlagEntry = {char: folderFlag.char, summary: folderFlag.summary, repeatable: true, values: 'files'}
const versionFlag: FlagEntry = {name: 'version', summary: 'Show the version', repeatable: false}

export function menusOf({commands, topics}: Interfaces.Config): Menu[] {
  // oclif lists every command that is not hidden as a topic too.
  const entries = new Map([
    ...topics.map(({name, description}) => [name, description] as const),
    ...commands.filter(({hidden}) => !hidden).map(({id, summary}) => [id, summary] as const),
  ])
  return ['', ...entries.keys()].map((id) => {
    const command = commands.find((each) => each.id === id)
    const [arg] = Object.values(command?.args ?? {})
    const flags = Object.values(command?.flags ?? {}).filter(({hidden}) => !hidden)
    return {
      words: id.replaceAll(':', ' '),
      subcommands: [...entries].flatMap(([other, summary = '']) => {
        const path = other.split(':')
        const name = path.pop() ?? ''
        return path.join(':') === id ? {name, summary} : []
      }),
      flags: [...flags.map(flagEntry), folderEntry, helpFlag, ...(id === '' ? [versionFlag] : [])],
      values: arg?.options ?? valuesNamed(arg?.name.toUpperCase()),
    }
  })
}

function flagEntry(flag: Command.Flag.Cached): FlagEntry {
  const entry = {name: flag.name, char: flag.char, summary: flag.summary ?? '', repeatable: false}
  if (flag.type === 'boolean') return entry
  return {...entry, repeatable: flag.multiple === true, values: flag.options ?? valuesNamed(flag.helpValue)}
}

function valuesNamed(name: unknown): Values {
  if (name === 'FILE' || name === 'PATH') return 'files'
  return name === 'AGENT' ? builtInAgents.map(({id}) => id) : []
}

export function spellings({name, char}: FlagEntry): string[] {
  return [...(char ? [`-${char}`] : []), ...(name ? [`--${name}`] : [])]
}
