import {cli} from '../../model/text'
import type {FlagEntry, Menu, Values} from './menus'

const isAt = `__${cli}_is_at`

export function fishScript(menus: Menu[]): string[] {
  const commands = menus.filter(({words}) => words).map(({words}) => quoted(words))
  return [
    `function ${isAt}`,
    '  set -l found',
    '  set -l previous',
    '  for word in (commandline -opc)[2..-1]',
    '    if test "$previous" = -C; set previous; continue; end',
    '    set previous $word',
    '    test "$word" = --; and return 1',
    `    contains -- (string join -- ' ' $found $word) ${commands.join(' ')}; and set -a found $word`,
    '  end',
    '  test "$found" = "$argv"',
    'end',
    `complete -c ${cli} -e`,
    `complete -c ${cli} -f`,
    ...menus.flatMap(menuLines),
  ]
}

function menuLines({words, subcommands, flags, values}: Menu): string[] {
  return [
    ...subcommands.map(({name, summary}) => `-a ${name} -d ${quoted(summary)}`),
    ...flags.map(flagOptions),
    ...(values === 'files' || values.length > 0 ? [offer(values)] : []),
  ].map((options) => `complete -c ${cli} -n ${quoted(`${isAt} ${words}`.trim())} ${options}`)
}

function flagOptions({name, char, summary, values}: FlagEntry): string {
  return [char && `-s ${char}`, name && `-l ${name}`, values && `-r ${offer(values)}`, `-d ${quoted(summary)}`]
    .filter(Boolean)
    .join(' ')
}

function offer(values: Values): string {
  return values === 'files' ? '-F' : `-f -a ${quoted(values.join(' '))}`
}

/** Unlike other shells, fish reads backslashes between single quotes. */
function quoted(text: string): string {
  return `'${text.replace(/['\\]/g, '\\$&')}'`
}
