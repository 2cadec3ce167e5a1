// Runs this version through a night with every kind of ending, and keeps the project that it leaves as the fixture
// test/fixtures/projects/<version>/, which every later version must open.
import assert from 'node:assert/strict'
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import {tmpdir} from 'node:os'
import {dirname, join} from 'node:path'
import {setTimeout as sleep} from 'node:timers/promises'
import {execa} from 'execa'
import {bundle, checkout} from './bundle.js'

const {version} = JSON.parse(readFileSync(join(checkout, 'package.json'), 'utf8'))
const fixture = join(checkout, 'test/fixtures/projects', version)
if (existsSync(fixture)) {
  console.error(`${fixture} exists, and is frozen. Give package.json a new version first.`)
  process.exit(2)
}

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'ralph-freeze-')))
const project = join(scratch, 'shop')
const env = {
  PATH: process.env.PATH,
  HOME: join(scratch, 'home'),
  TZ: 'UTC',
  GIT_CONFIG_NOSYSTEM: '1',
  STAND_IN: scratch,
  RALPH_CLAUDE_BINARY: join(checkout, 'test/support/stand-in.js'),
}
const options = {cwd: project, env, extendEnv: false, input: '', stripFinalNewline: false}

const stateFolder = '.git/ralph-wiggum'
const views = ['status', 'logs', 'report', 'task list', 'spec list', 'hint --list']
const specs = {
  basics: ['Add the front page'],
  cart: ['Add items', 'Take payment', 'Store orders', 'Send receipts', 'Show the total'],
}
const turns = {
  ...Object.fromEntries(
    Object.keys(specs).map((id) => [id, {sh: `cp "$STAND_IN/${id}.json" .ralph-wiggum/implementation.json`}]),
  ),
  'cart-1': [
    {sh: 'echo items > items.txt; touch broken'},
    {sh: 'rm broken', say: '<LEARNING>Prices are in cents.</LEARNING>\n\n<TASK_DONE>'},
  ],
  'cart-2': {sh: 'echo payment > payment.txt', say: '<TASK_BLOCKED reason="There is no API key">'},
  'cart-3': {sh: 'echo orders > orders.txt', say: '<TASK_QUESTION>Postgres or SQLite?</TASK_QUESTION>'},
  'cart-4': {sh: 'echo receipts > receipts.txt; touch broken'},
  'cart-5': {sh: 'echo total > total.txt; echo "Shows a total." >> README.md; touch ../working', say: null, hang: true},
}

await bundle(checkout)
try {
  await setUp()
  await liveThroughNight()
  await freeze()
  console.log(`Wrote ${fixture}`)
} finally {
  rmSync(scratch, {recursive: true, force: true})
}

async function setUp() {
  write(join(project, 'README.md'), '# Shop\n')
  write(join(scratch, 'script.json'), JSON.stringify(turns))
  await git('init', '--initial-branch=main')
  await git('config', 'user.name', 'Tester')
  await git('config', 'user.email', 'tester@example.com')
  await git('add', '--all')
  await git('commit', '--message', 'chore: start')
  await cli(['init', '--yes', '--agent', 'claude', '--gate', 'test ! -e broken'])
  write(join(project, '.ralph-wiggum/config.local.json'), '{"keepAwake": false}\n')
  for (const [id, titles] of Object.entries(specs)) {
    const tasks = titles.map((title, index) => ({id: `${id}-${index + 1}`, title, description: `${title}.`}))
    write(join(scratch, `${id}.json`), JSON.stringify({specs: [{id, tasks}]}))
    write(join(project, `.ralph-wiggum/specs/${id}.md`), `# ${id}\n\n${titles.join('. ')}.\n`)
  }
}

async function liveThroughNight() {
  await cli(['plan'])
  await cli(['build', '--once'])
  await cli(['archive'])
  const build = cli(['build'], 130)
  while (!existsSync(join(scratch, 'working'))) await Promise.race([sleep(50), build])
  await cli(['stop'])
  await build
  await cli(['hint', 'Keep it small'])
  await cli(['hint', '--task', 'cart-2', 'The key is in the vault'])
}

async function freeze() {
  assert.equal(await git('status', '--porcelain'), '', 'The history would not hold all of the project')
  const files = {
    'history.fast-export': await git('fast-export', '--all'),
    'untracked.json': `${JSON.stringify(await untrackedFiles(), null, 2)}\n`,
    'outputs.json': `${JSON.stringify(await outputs(), null, 2)}\n`,
  }
  for (const [name, text] of Object.entries(files)) {
    assert.ok(!text.includes(scratch) && !text.includes(checkout), `${name} holds a path of this machine`)
  }
  for (const [name, text] of Object.entries(files)) write(join(fixture, name), text)
}

/** What git ignores and the state folder, but for the lock, which names a process of this machine. */
async function untrackedFiles() {
  const ignored = (await git('ls-files', '--others')).trim().split('\n')
  const state = readdirSync(join(project, stateFolder), {recursive: true})
    .map((name) => join(stateFolder, name))
    .filter((path) => statSync(join(project, path)).isFile() && !/lock\.\d+$/.test(path))
  return Object.fromEntries(
    [...ignored, ...state.sort()].map((path) => [path, readFileSync(join(project, path), 'utf8')]),
  )
}

async function outputs() {
  const printed = {}
  for (const view of [...views, ...specs.cart.map((_, index) => `task show cart-${index + 1}`)]) {
    const text = await cli([...view.split(' '), '--json'])
    printed[view] =
      view === 'logs'
        ? text
            .trim()
            .split('\n')
            .map((line) => JSON.parse(line))
        : JSON.parse(text)
  }
  return printed
}

async function cli(args, exitCode = 0) {
  const result = await execa(process.execPath, [join(checkout, 'bin/run.js'), ...args], {...options, reject: false})
  assert.equal(result.exitCode, exitCode, `${args.join(' ')}\n${result.stdout}${result.stderr}`)
  return result.stdout
}

async function git(...args) {
  return (await execa('git', args, options)).stdout
}

function write(file, text) {
  mkdirSync(dirname(file), {recursive: true})
  writeFileSync(file, text)
}
