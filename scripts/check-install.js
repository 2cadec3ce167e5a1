// Installs the package by each documented route, with the Node that runs this, and takes the demo through init, plan
// and build with what was installed. It needs the npm registry, so it is no part of `npm test`.
import assert from 'node:assert/strict'
import {cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {delimiter, dirname, join} from 'node:path'
import {pathToFileURL} from 'node:url'
import {execa} from 'execa'
import {checkout} from './bundle.js'

const cli = 'ralph-wiggum-cli'
const stuck = 3
const {version} = JSON.parse(readFileSync(join(checkout, 'package.json'), 'utf8'))

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'ralph-install-')))
const demo = join(scratch, 'demo')
// `npm run` puts the checkout's own tools on the PATH, where they would stand in for any that an install lacks.
const outerPath = process.env.PATH.split(delimiter).filter((folder) => !folder.includes('node_modules'))
const PATH = [dirname(process.execPath), ...outerPath].join(delimiter)
const env = {
  PATH,
  HOME: folder('home'),
  GIT_CONFIG_NOSYSTEM: '1',
  npm_config_update_notifier: 'false',
  RALPH_CLAUDE_BINARY: join(demo, 'stand-in.js'),
}

try {
  cpSync(join(checkout, 'demo'), demo, {recursive: true})
  const url = await publishWorkingTree()
  for (const route of [globalTarball, gitDependency]) {
    const project = join(scratch, route.name)
    cpSync(join(demo, 'project'), project, {recursive: true})
    await buildDemo(project, await route(url, project))
    console.log(`✓ Node ${process.version}, ${route.name}: init, plan and build`)
  }
} finally {
  rmSync(scratch, {recursive: true, force: true})
}

async function globalTarball(url) {
  const [packed, prefix] = [folder('packed'), folder('prefix')]
  await npm(packed, 'pack', url)
  assert.deepEqual(readdirSync(packed), [`${cli}-${version}.tgz`])
  await npm(packed, 'install', '--global', '--prefix', prefix, `./${cli}-${version}.tgz`)
  return join(prefix, 'bin', cli)
}

async function gitDependency(url, project) {
  writeFileSync(join(project, '.gitignore'), 'node_modules/\n')
  await npm(project, 'install', '--save-dev', url)
  return join(project, 'node_modules/.bin', cli)
}

/** A repository of its own: the checkout may have uncommitted files, or no history at all. */
async function publishWorkingTree() {
  const repository = join(scratch, 'source.git')
  await git(scratch, 'init', '--bare', repository)
  await commitAll(checkout, `--git-dir=${repository}`, '--work-tree=.')
  return `git+${pathToFileURL(repository)}`
}

async function buildDemo(project, bin) {
  const run = async (args, exitCode = 0) => {
    const result = await execa(bin, args, {cwd: project, env, extendEnv: false, reject: false, all: true, input: ''})
    assert.equal(result.exitCode, exitCode, `${result.message ?? result.escapedCommand}\n${result.all}`)
    return result.stdout
  }
  assert.ok(realpathSync(bin).startsWith(scratch), `${bin} is a link to somewhere else`)
  assert.match(await run(['--version']), new RegExp(`^${cli}/${version} .*node-${process.version}$`))

  await git(project, 'init')
  await commitAll(project)
  await run(['init', '--yes', '--agent', 'claude'])
  cpSync(join(demo, 'specs'), join(project, '.ralph-wiggum/specs'), {recursive: true})
  await run(['plan'])
  await run(['build'], stuck)

  const tasks = JSON.parse(await run(['task', 'list', '--json'])).map(({id, status}) => `${id} ${status}`)
  assert.deepEqual(tasks.sort(), ['currency-1 blocked', 'split-1 completed', 'split-2 completed', 'split-3 completed'])
  const landed = await git(project, 'log', '--reverse', '--format=%(trailers:key=Ralph-Task,valueonly)')
  assert.deepEqual(landed.trim().split(/\s+/), ['split-1', 'split-2', 'split-3'])
  assert.equal(await git(project, 'status', '--porcelain'), '')
}

async function commitAll(cwd, ...options) {
  await git(cwd, ...options, 'config', 'user.name', 'Install check')
  await git(cwd, ...options, 'config', 'user.email', 'check@example.com')
  await git(cwd, ...options, 'add', '--all')
  await git(cwd, ...options, 'commit', '--message', 'chore: start')
}

async function git(cwd, ...args) {
  return (await execa('git', args, {cwd, env, extendEnv: false})).stdout
}

/** With the user's own registry and cache. */
function npm(cwd, ...args) {
  return execa('npm', [...args, '--prefer-offline', '--no-audit', '--no-fund'], {cwd, env: {PATH}})
}

function folder(name) {
  mkdirSync(join(scratch, name))
  return join(scratch, name)
}
