// Makes test/fixtures/gate-output/ again: npm run record-gate-output -- [PROJECT…]
// docs/reference/gate-output.md lists the programs that it needs.
import {mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync} from 'node:fs'
import {homedir, hostname, tmpdir} from 'node:os'
import {delimiter, dirname, join, relative} from 'node:path'
import {fileURLToPath} from 'node:url'
import {execa} from 'execa'
import {projects} from './gate-output/projects.js'

const {TOOLS, NODE_20, NODE_24, PATH, RUSTUP_HOME = join(homedir(), '.rustup')} = process.env
const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(projects)
if (!TOOLS || !NODE_20 || !NODE_24 || wanted.some((name) => !projects[name])) {
  console.error('Set TOOLS to a node_modules folder with the npm tools, and NODE_20 and NODE_24 to those programs.')
  console.error(`The projects are ${Object.keys(projects).join(', ')}.`)
  process.exit(2)
}
const fixtures = fileURLToPath(new URL('../test/fixtures/gate-output', import.meta.url))
const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'gate-output-')))
const dir = join(scratch, 'shop')
const env = {
  PATH: [join(TOOLS, '.bin'), dirname(NODE_24), PATH].join(delimiter),
  HOME: scratch,
  LANG: 'C.UTF-8',
  NODE_20,
  NODE_24,
  RUSTUP_HOME,
  GOPROXY: 'off',
  TURBO_TELEMETRY_DISABLED: '1',
  TURBO_NO_UPDATE_NOTIFIER: '1',
  npm_config_update_notifier: 'false',
  COREPACK_ENABLE_STRICT: '0',
}

function write(path, text) {
  mkdirSync(dirname(path), {recursive: true})
  writeFileSync(path, text)
}

function withoutThisMachine(output) {
  return output
    .replaceAll(scratch, '/home/user')
    .replaceAll(relative(dir, TOOLS), '../node_modules')
    .replaceAll(TOOLS, '/home/user/node_modules')
    .replaceAll(`hostname="${hostname()}"`, 'hostname="host"')
    .replace(/[\w./-]+(?=\/(?:bin\/(?:python|node|npm)|lib\/python|(?:go\/)?src\/(?:testing|runtime)\/))/g, '/usr')
}

symlinkSync(TOOLS, join(scratch, 'node_modules'))
for (const project of wanted) {
  const {files, cases} = projects[project]
  for (const [name, [command, changes]] of Object.entries(cases)) {
    rmSync(dir, {recursive: true, force: true})
    for (const [path, text] of Object.entries({...files, ...changes})) write(join(dir, path), text)
    const {all, exitCode} = await execa(command, {
      shell: true,
      cwd: dir,
      env,
      extendEnv: false,
      all: true,
      reject: false,
      stdin: 'ignore',
    })
    write(join(fixtures, project, `${name}.txt`), `${withoutThisMachine(all)}\n`)
    console.log(`${project}/${name}: exit ${exitCode}`)
  }
}
rmSync(scratch, {recursive: true})
