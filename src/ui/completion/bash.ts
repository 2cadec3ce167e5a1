// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the expansions are for the shell
import {cli, shellWord} from '../../model/text'
import {type Menu, spellings, type Values} from './menus'

export function bashScript(menus: Menu[]): string[] {
  const commands = menus.filter(({words}) => words).map(({words}) => shellWord(words))
  return [
    `_${cli}() {`,
    '  local current=$2 previous=$3 command= word last= flags= choices= files=',
    '  # Bash splits --flag=value into three words.',
    '  [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}',
    '  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do',
    '    [[ $last == -C ]] && last= && continue',
    '    last=$word',
    '    [[ $word == -- ]] && return',
    '    word=${command:+$command }$word',
    `    case $word in ${commands.join('|')}) command=$word ;; esac`,
    '  done',
    '  case $command in',
    ...menus.flatMap(menuCase),
    '  esac',
    '  [[ $current == -* ]] && choices=$flags files=',
    '  COMPREPLY=($(compgen -W "$choices" -- "$current"))',
    '  # Bash 3 has no compopt, and offers files whenever nothing else fits.',
    '  [[ $files ]] || compopt +o default 2>/dev/null',
    '  return 0',
    '}',
    `complete -o default -F _${cli} ${cli}`,
  ]
}

function menuCase({words, subcommands, flags, values}: Menu): string[] {
  const ownFlags = `flags=${shellWord(flags.flatMap(spellings).join(' '))}`
  return [
    `    ${shellWord(words)})`,
    '      case $previous in',
    ...flags.flatMap((flag) => (flag.values ? `        ${spellings(flag).join('|')}) ${offer(flag.values)} ;;` : [])),
    `        *) ${ownFlags} ${offer(subcommands.length > 0 ? subcommands.map(({name}) => name) : values)} ;;`,
    '      esac ;;',
  ]
}

function offer(values: Values): string {
  return values === 'files' ? 'files=1' : `choices=${shellWord(values.join(' '))}`
}
