// Installs the package by each documented route, with the Node that runs this, and takes the demo through init, plan
// and build with what was installed. It needs the npm registry, so it is no part of `npm test`.
// Usage: check-install.js [NPM_VERSION]
import assert from 'node:assert/strict'
import {cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, statSync, writeFileSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {delimiter, dirname, join} from 'node:path'
import {pathToFileURL} from 'node:url'
import {execa} from 'execa'
import {parse} from 'yaml'
import {checkout} from './bundle.js'

const cli = 'ralph-wiggum-cli'
const stuck = 3
const {version} = JSON.parse(read('package.json'))
const [wantedNpm] = process.argv.slice(2)

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'ralph-install-')))
const demo = join(scratch, 'demo')
// `npm run` puts the checkout's own tools on the PATH, where they would stand in for any that an install lacks.
const outerPath = process.env.PATH.split(delimiter).filter((folder) => !folder.includes('node_modules'))
const prefix = folder('prefix')
const PATH = [join(scratch, 'npm/node_modules/.bin'), dirname(process.execPath), ...outerPath].join(delimiter)
const env = {
  PATH,
  HOME: folder('home'),
  GIT_CONFIG_NOSYSTEM: '1',
  npm_config_update_notifier: 'false',
  RALPH_CLAUDE_BINARY: join(demo, 'stand-in.js'),
}
// With the user's own registry and cache, and the way to reach it.
const npmEnv = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => /proxy$|cert|^npm_config_registry$/i.test(name)),
  ),
  ...env,
  npm_config_userconfig: await outerSetting('userconfig'),
  npm_config_globalconfig: await outerSetting('globalconfig'),
  npm_config_cache: await outerSetting('cache'),
  npm_config_prefix: prefix,
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  TMPDIR: folder('tmp'),
}

try {
  if (wantedNpm) await shell(folder('npm'), 'npm install --prefix . "npm@$WANTED"', {WANTED: wantedNpm})
  const npmVersion = await shell(scratch, 'npm --version')
  assert.ok(npmVersion.startsWith(wantedNpm ?? ''), `npm ${npmVersion} is first on the PATH`)
  const passed = (what) => console.log(`✓ Node ${process.version}, npm ${npmVersion}, ${what}`)

  cpSync(join(checkout, 'demo'), demo, {recursive: true})
  const url = await publishWorkingTree()
  for (const route of [globalTarball, gitDependency]) {
    const project = join(scratch, route.name)
    cpSync(join(demo, 'project'), project, {recursive: true})
    await buildDemo(project, await route(url, project))
    passed(`${route.name}: init, plan and build`)
  }
  passed(await followAgentAdvice())
} finally {
  rmSync(scratch, {recursive: true, force: true})
}

/** The workflow's own step, which packs and installs as the guide does. */
async function globalTarball(url) {
  const {run} = parse(read('src/templates/scaffold/workflow-install.yml.hbs')).find((step) => step.run)
  const [pack] = guideCommands('Without a clone')[0].split(' git+')
  assert.ok(run.includes(`${pack} -- `), `The workflow does not run \`${pack}\``)
  await shell(scratch, run, {RALPH_PACKAGE: url})
  return join(prefix, 'bin', cli)
}

async function gitDependency(url, project) {
  writeFileSync(join(project, '.gitignore'), 'node_modules/\n')
  const commands = guideCommands('For one project').filter((command) => !command.startsWith('npx'))
  await shell(project, commands.join('\n').replace(/git\+https:\S+/, '"$URL"'), {URL: url})
  return join(project, 'node_modules/.bin', cli)
}

/** Claude Code's package holds only a placeholder for the program until its install script has run. */
async function followAgentAdvice() {
  const agents = JSON.parse(await shell(scratch, `prefix/bin/${cli} agents --json`))
  const {install} = agents.find(({id}) => id === 'claude')
  await shell(scratch, install)
  assert.ok(statSync(join(prefix, 'bin/claude')).size > 1e6, `\`${install}\` left the placeholder`)
  return install
}

function guideCommands(heading) {
  const [, section] = read('docs/guides/install.md').split(`## ${heading}\n`)
  return section.match(/```sh\n(.*?)\n```/s)[1].split('\n')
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

async function shell(cwd, script, variables = {}) {
  const options = {cwd, env: {...npmEnv, ...variables}, extendEnv: false, input: ''}
  return (await execa('bash', ['-ec', script], options)).stdout
}

async function outerSetting(key) {
  return (await execa('npm', ['config', 'get', key])).stdout
}

function read(path) {
  return readFileSync(join(checkout, path), 'utf8')
}

function folder(name) {
  mkdirSync(join(scratch, name))
  return join(scratch, name)
}
