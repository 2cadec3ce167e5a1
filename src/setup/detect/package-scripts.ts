import {join} from 'node:path'
import picomatch from 'picomatch'
import type {Ecosystem, Task} from './ecosystem'
import {type Folder, stringsIn, tableAt} from './folder'
import {unquoted, wordsOf} from './shell'

const acrossWorkspace =
  /^(turbo|lerna|nx|yarn workspaces?)\b|^(npm|pnpm|bun)\b.* (-r|--recursive|--filter|-F|-w|-ws|--workspaces?)\b/
const watchesOutsideCi = /\b(react-scripts|craco) test\b/

export function packageScripts(folder: Folder, command: string): Task[] {
  const [program = '', ...rest] = wordsOf(command).map(unquoted)
  const names = rest.filter((word) => !/^(-|run(-script)?$)/.test(word))
  if (acrossWorkspace.test(command)) return workspaceTasks(folder, command, names)
  if (/^(run-[sp]|npm-run-all2?)$/.test(program)) return names.flatMap((name) => scriptsMatching(folder, name))
  if (program === 'concurrently') {
    const script = names.map((name) => name.replace(/^(npm|pnpm|yarn|bun):/, '$1 run ')).join('\n')
    return [{name: program, folder, script}]
  }
  // `bun test` is Bun's own runner, not the script.
  if (!/^((npm|pnpm|yarn) (?!ci|i\b|install|add)|bun run|node --run)/.test(command)) return []
  const elsewhere = command.match(/ (?:--prefix|--cwd|--dir|-C)[= ](\S+)/)?.[1]
  const home = elsewhere ? folder.at(elsewhere) : folder
  const extra = command.match(/ -- (.*)/)?.[1] ?? rest.slice(rest.indexOf(names[0] ?? '') + 1).join(' ')
  return scriptsMatching(home, names.find((name) => name !== elsewhere) ?? '', elsewhere ? '' : extra)
}

/** The call that runs a script in every member of the workspace, and goes on after one that fails. */
function inEveryMember(folder: Folder, name: string): string | undefined {
  const commands: Record<string, string> = {
    // One at a time, pnpm leaves the output as the tools print it.
    pnpm: `pnpm -r --no-bail --workspace-concurrency=1 run ${name}`,
    npm: `npm run ${name} --workspaces --if-present`,
    bun: `bun run --filter '*' ${name}`,
    yarn: folder.has('.yarnrc.yml') ? `yarn workspaces foreach -A run ${name}` : `yarn workspaces run ${name}`,
  }
  return commands[packageManagerOf(folder)]
}

function scriptsMatching(folder: Folder, pattern: string, extra = ''): Task[] {
  const {scripts = {}} = folder.manifest()
  const manager = packageManagerOf(folder)
  // pnpm takes /^test:.*/, and the others test:*.
  const glob = pattern.replace(/^\/\^?(.*?)\$?\/$/, '$1*').replaceAll('.*', '*')
  return Object.keys(scripts)
    .filter((name) => name === pattern || (glob.includes('*') && picomatch.isMatch(name, glob)))
    .filter((name) => scripts[name]?.trim() && !scripts[name].includes('no test specified'))
    .map((name) => {
      const script = stringsIn([scripts[`pre${name}`], `${scripts[name]} ${extra}`, scripts[`post${name}`]]).join('\n')
      const call = name === 'test' && manager !== 'bun' ? `${manager} test` : `${manager} run ${name}`
      const gate = [watchesOutsideCi.test(script) && 'CI=true', call, extra && manager === 'npm' && '--', extra]
      return {name, folder, script, gate: gate.filter(Boolean).join(' '), ecosystem: 'node'}
    })
}

function workspaceTasks(folder: Folder, command: string, words: string[]): Task[] {
  const names = words.flatMap((word) => word.split(','))
  const tasks = membersOf(folder).flatMap((member) => names.flatMap((name) => scriptsMatching(member, name)))
  const isWhole = /^pnpm( --color| -r| --recursive)+( run)? [\w:-]+$/.test(command)
  const own = /^(turbo|lerna|nx)/.test(command) ? `${packageBinary(folder)} ${command}` : command
  return tasks.map((task) => ({...task, gate: isWhole ? inEveryMember(folder, task.name) : own}))
}

function membersOf(folder: Folder): Folder[] {
  const {workspaces} = folder.manifest()
  const globs = stringsIn([
    workspaces,
    tableAt(workspaces).packages,
    tableAt(folder.data('pnpm-workspace.yaml')).packages,
  ])
  const below = (path: string): string[] =>
    folder.list(path).flatMap((name) => (/^(\.|node_modules$)/.test(name) ? [] : join(path, name)))
  const matching = (paths: string[], part: string): string[] => {
    if (!part.includes('*')) return paths.map((path) => join(path, part))
    const children = paths.flatMap(below)
    return part === '**' ? [...paths, ...children, ...children.flatMap(below)] : children
  }
  return globs
    .flatMap((glob) => glob.split('/').reduce(matching, ['.']))
    .filter((path) => path !== '.' && folder.has(join(path, 'package.json')))
    .map((path) => folder.at(path))
}

/** What runs an installed package's program, and downloads none. */
function packageBinary(folder: Folder): string {
  const manager = packageManagerOf(folder)
  return {npm: 'npx --no-install', pnpm: 'pnpm exec'}[manager] ?? `${manager} run`
}

const managerFiles = {
  pnpm: ['pnpm-lock.yaml', 'pnpm-workspace.yaml'],
  yarn: ['yarn.lock'],
  bun: ['bun.lock', 'bun.lockb'],
  npm: ['package-lock.json', 'npm-shrinkwrap.json'],
}

/** The `packageManager` of package.json, such as `yarn@4.1.0`. */
export function declaredManager(folder: Folder): string {
  return folder.manifest().packageManager ?? ''
}

export function packageManagerOf(folder: Folder): string {
  const named = folder
    .upwards()
    .map(
      (each) =>
        declaredManager(each).match(/^(npm|pnpm|yarn|bun)\b/)?.[0] ??
        Object.entries(managerFiles).find(([, names]) => each.has(...names))?.[0],
    )
  return named.find(Boolean) ?? 'npm'
}

/** One gate from each row. A build stands in for a missing type check. */
const scriptNames = [
  ['typecheck', 'type-check', 'check-types', 'check:types', 'test:types', 'types', 'tsc', 'build'],
  ['lint', 'check'],
  ['format:check', 'check:format', 'fmt:check', 'prettier:check'],
  ['test', 'test:ci', 'test:run', 'test:unit'],
]

export const node: Ecosystem = {
  name: 'node',
  marker: /^package\.json$/,
  tools: [
    ['types', /^(tsc|tsgo|vue-tsc|svelte-check|tsd|tstyche|flow check)(?= |$)/],
    ['lint', /^(eslint|oxlint|xo|standard|stylelint|knip|markdownlint(-cli2)?|biome (check|ci|lint)|next lint)(?= |$)/],
    ['format', /^(prettier(?=.* (-c|-l|--check|--list-different)\b)|biome format|dprint check|oxfmt)/],
    [
      'test',
      /^vitest(?= |$)(?! bench)/,
      (folder, command) =>
        `${packageBinary(folder)} ${/ run( |$)/.test(command) ? command : command.replace('vitest', 'vitest run')}`,
    ],
    ['test', /^node(?=.* --test( |$))/, (_, command) => command],
    ['test', /^bun test/, (folder, command) => (packageManagerOf(folder) === 'bun' ? command : '')],
    ['test', /^(jest|_?mocha|ava|tap|tape|uvu|borp|jasmine)(?= |$)/],
  ],
  launcher: (folder) => `${packageBinary(folder)} `,
  usual: (folder) =>
    scriptNames.map((names) => [
      ...names.map((name) => `npm run ${name}`),
      ...names.flatMap((name) => inEveryMember(folder, name) ?? []),
    ]),
}
