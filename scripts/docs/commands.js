import {code, table} from './markdown.js'

const cli = 'ralph-wiggum-cli'
const exitCodes = [
  [0, 'All that was asked is done. With `--once` or `--task`: that task landed'],
  [1, `A bug in ${cli}, or the machine failed it`],
  [2, 'Bad usage, input or precondition. Nothing was changed'],
  [3, 'No work is left that it could do: something is blocked or failed, or the gates stayed red'],
  [4, 'A cap, such as `--max-iterations`, ended the run'],
  [5, 'No agent is installed or can work'],
  [130, 'Stopped by the user'],
]

export function commandsPage(manifest) {
  const commands = Object.values(manifest.commands)
    .filter(({hidden}) => !hidden)
    .filter(({hidden}) => !hidden)
    .map((command) => ({...command, name: command.id.replaceAll(':', ' ')}))

  const page = [
    '# Commands',
    '<!-- Written by `npm run docs`. Change the text in src/commands. -->',
    'Results go to stdout and diagnostics to stderr. Every command takes `--help`, and [`-C DIR`](../guides/morning.md#from-another-folder) before or after its name.',
    table(
      ['Command', 'What it does'],
      commands.map(({name, summary}) => [`[${code(name)}](#${name.replaceAll(' ', '-')})`, summary]),
    ),
    ...commands.flatMap(section),
    '## Exit codes',
    table(['Code', 'Meaning'], exitCodes),
  ]

  return `${page.filter(Boolean).join('\n\n').replaceAll('<%= config.bin %>', cli)}\n`
}

function section({name, summary, description, aliases, args, flags, examples = []}) {
  const shown = Object.values(flags).filter(({hidden}) => !hidden)
  const flagRows = (group) =>
    shown.filter(({helpGroup}) => helpGroup === group).map((flag) => [code(spelling(flag)), meaning(flag)])
  const groups = new Set(shown.flatMap(({helpGroup}) => helpGroup ?? []))
  const rows = [
    ...Object.values(args).map((arg) => [code(arg.name.toUpperCase()), meaning(arg)]),
    ...flagRows(undefined),
  ]
  const lines = examples.map((example) => (example.command ? `# ${example.description}\n${example.command}` : example))
  return [
    `## ${name}`,
    `${summary}.`,
    description,
    aliases.length > 0 && `Also called ${aliases.map(code).join(', ')}.`,
    rows.length > 0 && table(['Option', 'Meaning'], rows),
    ...[...groups].map((group) => table([`${group} flags`, 'Meaning'], flagRows(group))),
    lines.length > 0 && ['```sh', ...lines, '```'].join('\n'),
  ]
}

function spelling({char, name, type, allowNo, helpValue, options}) {
  const value = type === 'option' ? ` ${helpValue ?? options?.join('|') ?? 'VALUE'}` : ''
  return `${char ? `-${char}, ` : ''}--${allowNo ? '[no-]' : ''}${name}${value}`
}

function meaning({summary, description, type, options, required, default: preset}) {
  return [
    summary,
    description,
    !type && options?.map(code).join(', '),
    required && 'Required',
    preset && `Default: ${code(preset)}`,
  ]
    .filter(Boolean)
    .join('. ')
}
