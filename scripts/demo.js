// Runs init, plan and build on the example in demo/, in a scratch folder that is left for the user to look at.
import {spawnSync} from 'node:child_process'
import {cpSync, mkdtempSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {join} from 'node:path'
import {parseArgs} from 'node:util'
import {bundle, checkout} from './bundle.js'

const cli = 'ralph-wiggum-cli'
const bin = join(checkout, 'bin/run.js')
const stuck = 3

const ownAgent = agentArgument()
console.log(
  ownAgent
    ? `This demo runs your own ${ownAgent} with its permission prompts off, and uses your plan or credit.`
    : 'This demo runs a scripted stand-in in the place of Claude Code: no model is called, and it costs nothing.\n' +
        'The gates and the commits are real. For your own agent: npm run demo -- --agent claude',
)
await bundle(checkout)

const scratch = mkdtempSync(join(tmpdir(), 'ralph-demo-'))
const project = join(scratch, 'bill-splitter')
const env = ownAgent ? environmentWithout(/^GIT_(DIR|WORK_TREE|INDEX_FILE)$/) : standInEnvironment()
// Ctrl+C is for the running step, which puts its work away before it ends.
process.on('SIGINT', () => {})

createProject()
show([cli, 'init', '--yes', '--agent', ownAgent ?? 'claude'])
// The currency spec cannot be built. It is there to show a blocked task, which is not worth paying for.
for (const spec of ownAgent ? ['split.md'] : ['split.md', 'currency.md']) {
  cpSync(join(checkout, 'demo/specs', spec), join(project, '.ralph-wiggum/specs', spec))
  console.log(`\nThe demo wrote .ralph-wiggum/specs/${spec}`)
}
show([cli, 'plan'])
show([cli, 'build'], ownAgent ? 0 : stuck)
show([cli, 'status'])
show(['git', '--no-pager', 'log', '--oneline', '--decorate', '--graph', '--all'])
show(['npm', 'test'])
if (!ownAgent)
  console.log('\nAs scripted, one task failed its gate and was mended on the second try, and one is blocked.')
console.log(`\nThe project is in ${project}\nThere, ${cli} is: node ${bin}`)
console.log(`To go through the night in your browser: ${cli} report --serve --open`)

function agentArgument() {
  try {
    return parseArgs({options: {agent: {type: 'string', short: 'a'}}}).values.agent
  } catch (error) {
    console.error(`${error.message}\nUsage: npm run demo [-- --agent NAME]`)
    process.exit(2)
  }
}

function environmentWithout(names) {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !names.test(name)))
}

/** Out of reach of the user's Telegram, settings, git hooks and signing. */
function standInEnvironment() {
  return {
    ...environmentWithout(/^(RALPH|GIT)_/),
    XDG_CONFIG_HOME: join(scratch, 'config'),
    XDG_STATE_HOME: join(scratch, 'state'),
    GIT_CONFIG_GLOBAL: '/dev/null',
    GIT_CONFIG_NOSYSTEM: '1',
    npm_config_update_notifier: 'false',
    RALPH_CLAUDE_BINARY: join(checkout, 'demo/stand-in.js'),
    // Slow enough for a person to follow the live view.
    DEMO_PAUSE_MS: process.stdout.isTTY ? '600' : '0',
  }
}

function createProject() {
  cpSync(join(checkout, 'demo/project'), project, {recursive: true})
  run(['git', 'init', '--quiet', '--initial-branch=main'])
  run(['git', 'config', 'user.name', 'Ralph demo'])
  run(['git', 'config', 'user.email', 'demo@example.com'])
  run(['git', 'config', 'commit.gpgSign', 'false'])
  run(['git', 'add', '--all'])
  run(['git', 'commit', '--quiet', '--message', 'chore: start the bill splitter'])
}

function show(words, expectedExit) {
  console.log(`\n$ ${words.join(' ')}`)
  run(words, expectedExit)
}

function run(words, expectedExit = 0) {
  const [command, ...args] = words[0] === cli ? [process.execPath, bin, ...words.slice(1)] : words
  const {status, signal, error} = spawnSync(command, args, {cwd: project, env, stdio: 'inherit'})
  if (status === expectedExit) return
  const how = error?.message ?? signal ?? `exit code ${status}`
  console.error(`\nThe demo ended at \`${words.join(' ')}\` (${how}). The project is in ${project}`)
  process.exit(status || 1)
}
