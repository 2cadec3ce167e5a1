import type {Command} from '@oclif/core'
import {type Habit, habits} from './table'

/** A habit as it was typed. */
export interface Use {
  habit: Habit
  /** The flag or the first word. */
  name: string
  value?: string
}

/** A flag, with its value if it has one. */
export interface TypedFlag {
  name: string
  words: string[]
}

export interface TypedLine {
  uses: Use[]
  /** Those that are no habit. */
  flags: TypedFlag[]
  /** What is neither a flag nor a flag's value. */
  words: string[]
  /** From `--` on. */
  agentArgs: string[]
}

const spellings = habits.flatMap((habit) => habit.theirs.map((spelling) => ({habit, parts: spelling.split(' ')})))
const placeholders: Record<string, RegExp> = {N: /^\d+$/, FILE: /^\S+\.(md|txt)$/i}

export function flagOf({flags}: Command.Loadable, name: string): Command.Flag.Cached | undefined {
  return Object.values(flags).find((flag) => name === `--${flag.name}` || (flag.char && name === `-${flag.char}`))
}

/**
 * Sorts the words of a command line. The flags of `given`, the command that it starts with, are never habits. Undefined
 * if a habit lacks its value.
 */
export function readTypedLine(
  argv: readonly string[],
  commands: readonly Command.Loadable[],
  given: Command.Loadable | undefined,
): TypedLine | undefined {
  const rest = [...argv]
  const line: TypedLine = {uses: [], flags: [], words: [], agentArgs: []}
  if (rest.includes('--')) line.agentArgs = rest.splice(rest.indexOf('--'))
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const {name, joined} = splitFlag(word) ?? {}
    if (!name) {
      line.words.push(word)
      continue
    }
    const nextValue = (): string | undefined => (rest[0] === undefined || splitFlag(rest[0]) ? undefined : rest.shift())
    const own = given && flagOf(given, name)
    const spelling = own ? undefined : spellings.find(({parts}) => parts[0] === name)
    if (spelling) {
      const [, placeholder] = spelling.parts
      const value = placeholder && (joined ?? nextValue())
      if (placeholder && !placeholder.startsWith('[') && !value?.trim()) return undefined
      line.uses.push({habit: spelling.habit, name, value})
    } else {
      const known = own ?? commands.map((command) => flagOf(command, name)).find(Boolean)
      // After a flag that nobody knows, one word is its value, and a sentence is the prompt.
      const takesValue = known ? known.type === 'option' : !/\s/.test(rest[0] ?? '')
      const value = takesValue && joined === undefined ? nextValue() : undefined
      line.flags.push({name, words: value === undefined ? [word] : [word, value]})
    }
  }
  return line
}

/** The habit that these words spell out, all of them. */
export function habitInWords(words: readonly string[]): Use | undefined {
  const fits = (part: string, index: number): boolean =>
    placeholders[part]?.test(words[index] ?? '') ?? part === words[index]
  const spelling = spellings.find(({parts}) => parts.length === words.length && parts.every(fits))
  return spelling && {habit: spelling.habit, name: words.join(' '), value: words.at(-1)}
}

/** Undefined for any other word, such as a text that starts with a dash. */
function splitFlag(word: string): {name?: string; joined?: string} | undefined {
  const [, name, joined] = word.match(/^(--[a-z][\w-]*)(?:=(.*))?$/is) ?? word.match(/^(-[a-z])=?(\S+)?$/i) ?? []
  return name ? {name, joined} : undefined
}
