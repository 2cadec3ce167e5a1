import {cli, shellWord} from '../../model/text'
import {type FlagEntry, type Menu, spellings, type Values} from './menus'

/** Works through `eval`, and as a file in `$fpath`. */
export function zshScript(menus: Menu[]): string[] {
  return [
    `#compdef ${cli}`,
    ...menus.flatMap(menuFunction),
    `if [[ $funcstack[1] == _${cli} ]]; then _${cli} "$@"; else compdef _${cli} ${cli}; fi`,
  ]
}

function menuFunction({words, subcommands, flags, values}: Menu): string[] {
  const name = `_${cli} ${words}`.trim().replaceAll(' ', '_')
  const specs = flags.flatMap(flagSpecs)
  if (subcommands.length === 0)
    return [`${name}() {`, call('_arguments -s -S', [...specs, `*: :${action(values)}`]), '}']
  return [
    `${name}() {`,
    '  local context state state_descr line',
    '  local -A opt_args',
    `  local -a entries=(${subcommands.map(({name, summary}) => shellWord(`${name}:${summary}`)).join(' ')})`,
    `${call('_arguments', [...specs, '1: :{_describe command entries}', '*:: :->rest'])} && return`,
    `  [[ $state == rest ]] && (( $+functions[${name}_$words[1]] )) && ${name}_$words[1]`,
    '}',
  ]
}

function call(command: string, specs: string[]): string {
  return `  ${[command, ...specs.map(shellWord)].join(' \\\n    ')}`
}

function flagSpecs(flag: FlagEntry): string[] {
  const {summary, repeatable, values} = flag
  const often = repeatable ? '*' : `(${spellings(flag).join(' ')})`
  const meaning = `[${summary.replace(/[[\]\\:]/g, '\\$&')}]`
  return spellings(flag).map((spelling) => {
    if (!values) return `${often}${spelling}${meaning}`
    return `${often}${spelling}${spelling.startsWith('--') ? '=' : '+'}${meaning}: :${action(values)}`
  })
}

function action(values: Values): string {
  return values === 'files' ? '_files' : `(${values.join(' ')})`
}
