import type {Command, Interfaces} from '@oclif/core'
import {didYouMean, resembling} from '../model/nearest'
import {Problem} from '../model/problem'
import {cli, cut, oneLine} from '../model/text'

/** Puts oclif's refusal of a command line into our words, with the nearest command or flag. */
export function usageProblem(error: Error, argv: readonly string[], config: Interfaces.Config): Problem {
  const [first = '', second = ''] = [...(argv[0]?.split(':') ?? []), ...argv.slice(1)].filter(
    (word) => !['help', '--help', '-h'].includes(word),
  )
  const command = config.findCommand(`${first}:${second}`) ?? config.findCommand(first)
  if (command) {
    const name = command.id.replaceAll(':', ' ')
    return new Problem(refusal(error, name, command), `\`${cli} ${name} --help\` shows the usage.`)
  }
  const names = commandNames(config)
  if (!config.findTopic(first)) return new Problem(noCommand(first, config), `\`${cli} --help\` lists the commands.`)
  const own = names.filter((name) => name.startsWith(`${first} `)).map((name) => name.slice(first.length + 1))
  const near = resembling(second, own).map((name) => `${first} ${name}`)
  const typed = `${first} ${second}`
  return new Problem(
    `There is no command "${typed}". ${didYouMean(typed, near)}`.trim(),
    `\`${cli} ${first} --help\` lists them: ${own.join(', ')}.`,
  )
}

function commandNames({commands}: Interfaces.Config): string[] {
  return commands.filter(({hidden}) => !hidden).map(({id}) => id.replaceAll(':', ' '))
}

/** The commands that a first word may have been meant for. */
export function commandsNear(typed: string, config: Interfaces.Config): string[] {
  const names = commandNames(config)
  const withTopicLeftOut = names.filter((name) => name.endsWith(` ${typed}`))
  const firstWords = names.map((name) => name.replace(/ .*/, ''))
  return withTopicLeftOut.length > 0 ? withTopicLeftOut : resembling(typed, firstWords)
}

function noCommand(typed: string, config: Interfaces.Config): string {
  if (typed.startsWith('-')) {
    const guess = didYouMean(typed, resembling(typed, ['--help', '--version']))
    return `A command must come before "${typed}". ${guess}`.trim()
  }
  return `There is no command "${typed}". ${didYouMean(typed, commandsNear(typed, config))}`.trim()
}

function refusal(error: Error, name: string, {flags}: Command.Loadable): string {
  if ('flags' in error && Array.isArray(error.flags)) {
    const typed = String(error.flags[0]).replace(/=.*/s, '')
    if (/\s/.test(typed))
      return `${name} took "${cut(oneLine(typed), 40)}" for a flag. Put -- before a text that starts with a dash.`
    const known = [...Object.keys(flags), 'help']
    const near = resembling(typed.replace(/^-+/, ''), known).map((flag) => `--${flag}`)
    return `${name} has no flag ${typed}. ${didYouMean(typed, near)}`.trim()
  }
  // oclif takes the words after a command with no arguments for a subcommand.
  if (/^command .* not found/is.test(error.message)) {
    const choosers = ['spec', 'task'].filter((flag) => flag in flags).map((flag) => `--${flag} ID`)
    return `${name} takes no arguments.${choosers.length > 0 ? ` Did you mean ${choosers.join(' or ')}?` : ''}`
  }
  return error.message
    .replace(/\s*See more help with --help/, '')
    .replace(/^Parsing (--\S+) \n\t(?=\1 )/, '')
    .replace(/^Parsing (--\S+) \n\t/, '$1: ')
}
