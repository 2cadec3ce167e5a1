import {readFileSync} from 'node:fs'
import {dirname, join} from 'node:path'
import {Parser} from '@oclif/core'
import {execaSync} from 'execa'
import {expect, inject, test} from 'vitest'
import {Scratch} from '../../support/scratch'

const {commands} = JSON.parse(readFileSync(join(dirname(inject('bin')), '../oclif.manifest.json'), 'utf8'))
const ids = Object.keys(commands).filter((id) => !commands[id].hidden)
const pages = new Set(['', ...ids.flatMap((id) => [id.split(':')[0], id.replace(':', ' ')])])

/** What the program gets when a shell runs the line. */
function argumentsIn(line: string): string[] {
  const standIns = `ralph-wiggum-cli() { printf '%s\\0' "$@" >&2; }; source() { :; }`
  return execaSync('bash', ['-ec', `${standIns}; ${line}`])
    .stderr.split('\0')
    .slice(0, -1)
}

async function parse(argv: string[]) {
  const depth = ids.includes(argv[0]) ? 1 : 2
  const {default: command} = await import(join(import.meta.dirname, '../../../src/commands', ...argv.slice(0, depth)))
  const rest = argv.slice(depth)
  return Parser.parse(new command(rest, {}).argv, command)
}

test.each([...pages])('the help of "%s" fits 80 columns and has examples that parse', async (page) => {
  const {exitCode, stdout} = await new Scratch().cli(`${page} --help`.trim())
  expect(exitCode).toBe(0)
  expect(stdout.split('\n').filter((line) => line.length > 80)).toEqual([])
  const examples = [...stdout.split('\nEXAMPLES\n')[1].matchAll(/^ {2}\$ (.*)/gm)].map(([, line]) => argumentsIn(line))
  expect(examples).not.toEqual([])
  for (const argv of examples) {
    expect(argv.join(' ').slice(0, page.length)).toBe(page)
    await parse(argv)
  }
})

test.each(['build --twice', 'build --max-time 8', 'task show', 'task frob', 'build --once --audit'])(
  'the example "%s" would not pass',
  (line) => expect(parse(line.split(' '))).rejects.toThrow(),
)

test('with no arguments, the core commands come first and every other is listed once', async () => {
  const {exitCode, stdout} = await new Scratch().cli([])
  const listed = (text: string) => [...text.matchAll(/^ {2}(\w+) {2,}\S/gm)].map(([, name]) => name)
  const [core] = stdout.split('\n\n').filter((section) => listed(section).length > 0)
  expect(exitCode).toBe(0)
  expect(listed(core)).toEqual(['init', 'spec', 'plan', 'build', 'status', 'report'])
  expect(listed(stdout).sort()).toEqual([...pages].filter((page) => /^\w+$/.test(page)).sort())
})

test.each(ids)('%s has no list of more than eight flags', (id) => {
  const groups = Object.values(commands[id].flags).map(({helpGroup}) => helpGroup)
  for (const group of groups) expect(groups.filter((other) => other === group).length).toBeLessThanOrEqual(8)
})

test.each(['', 'task', 'task add'])('"help %s" is the same as --help', async (page) => {
  const scratch = new Scratch()
  const {stdout} = await scratch.cli(`${page} --help`.trim())
  expect(await scratch.cli(`help ${page}`.trim())).toMatchObject({exitCode: 0, stdout})
})

test.each([
  ['biuld', 'There is no command "biuld". Did you mean "build"?', '--help'],
  ['biuld --help', 'There is no command "biuld". Did you mean "build"?', '--help'],
  ['help statu', 'There is no command "statu". Did you mean "status"?', '--help'],
  ['tsak list', 'There is no command "tsak". Did you mean "task"?', '--help'],
  ['retry cart-2', 'There is no command "retry". Did you mean "task retry"?', '--help'],
  ['frobnicate', 'There is no command "frobnicate".', '--help'],
  ['task shwo cart-2', 'There is no command "task shwo". Did you mean "task show"?', 'task --help'],
  ['task:lst', 'There is no command "task lst". Did you mean "task list"?', 'task --help'],
  ['--json status', 'A command must come before "--json".', '--help'],
  ['--verison', 'A command must come before "--verison". Did you mean "--version"?', '--help'],
  ['status now', 'status takes no arguments.', 'status --help'],
  ['build --onec', 'build has no flag --onec. Did you mean "--once"?', 'build --help'],
  ['task add x --spce=cart', 'task add has no flag --spce. Did you mean "--spec"?', 'task add --help'],
  ['stop -x', 'stop has no flag -x.', 'stop --help'],
  ['build -n x', '--max-iterations: Expected an integer but received: x', 'build --help'],
  ['loop x --gate=', '--gate is empty. Give it a shell command, such as --gate "npm test".', 'loop --help'],
  ['plan --agent=', '--agent is empty. Name an agent, or leave the flag out.', 'plan --help'],
])('"%s" is explained', async (line, message, help) => {
  const {exitCode, stdout, stderr} = await new Scratch().cli(line)
  expect([exitCode, stdout]).toEqual([2, ''])
  expect(stderr.split('\n')).toEqual([`Error: ${message}`, expect.stringContaining(`\`ralph-wiggum-cli ${help}\``)])
})
