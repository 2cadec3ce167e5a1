import {cli, shellWord} from './text'

/** A build's flags, each as one word (`--worktree`, `--parallel=4`), and then `--` and the agent's arguments. */
export type BuildFlags = readonly string[]

/** These were about that one run. `--allow-dirty` would commit changes that the user has made since. */
const notRepeated = ['once', 'task', 'retry', 'allow-dirty', 'dry-run', 'json']
const notWithTask = ['spec', 'plan', 'audit', 'import-label']

/** The flags, without those that it would be wrong to suggest for the next build. */
export function repeatable(flags: BuildFlags): string[] {
  return withoutFlags(flags, ...notRepeated)
}

export function withoutFlags(flags: BuildFlags, ...names: string[]): string[] {
  const {own, agents} = split(flags)
  return [...own.filter((flag) => !names.includes(nameOf(flag))), ...agents]
}

/** `added` replace the flags of the same names. */
export function withFlags(flags: BuildFlags, ...added: string[]): string[] {
  const names = added.map(nameOf)
  const {own, agents} = split(withoutFlags(flags, ...names, ...(names.includes('task') ? notWithTask : [])))
  return [...own, ...added, ...agents]
}

/** Empty for a flag that takes no value, and undefined for one that is not there. */
export function flagValue(flags: BuildFlags, name: string): string | undefined {
  return split(flags)
    .own.find((flag) => nameOf(flag) === name)
    ?.slice(`--${name}=`.length)
}

/** The command to suggest, ready for a shell. */
export function buildCommand(flags: BuildFlags = [], ...added: string[]): string {
  const {own, agents} = split(withFlags(flags, ...added))
  // A value that looks like a flag stays joined to its name.
  const words = own.flatMap((flag) => flag.match(/^(--[\w-]+)=([^-].*)$/s)?.slice(1) ?? flag)
  return [cli, 'build', ...words, ...agents].map(shellWord).join(' ')
}

function split(flags: BuildFlags): {own: string[]; agents: string[]} {
  const end = flags.includes('--') ? flags.indexOf('--') : flags.length
  return {own: flags.slice(0, end), agents: flags.slice(end)}
}

function nameOf(flag: string): string {
  return flag.slice(2).replace(/=.*/s, '')
}
