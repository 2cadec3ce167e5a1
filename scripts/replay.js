// Replays a repository's last commits as tasks, through `init -y` and `build`. `usage` below has the options.
import {existsSync, rmSync} from 'node:fs'
import {resolve} from 'node:path'
import {parseArgs} from 'node:util'
import {replay} from './replay/replay.js'
import {reportLines} from './replay/report.js'
import {Scratch} from './replay/scratch.js'

const usage = `Usage: npm run replay -- PATH [OPTIONS] [-- BUILD FLAGS]
  --commits N       How many first-parent commits to replay (5)
  --setup CMD       Install the dependencies with this, in place of the "setup" that init writes
  --check CMD       A check of the repository's own, to compare beside the gates; may be repeated
  --env NAME=VALUE  A variable for everything that runs; may be repeated
  --checks-only     Stop once the checks have run on the start commit
  --keep            Keep the scratch folder even if all went well
  --json            Print the report as JSON`

function readOptions() {
  const {values, positionals} = parseArgs({
    options: {
      commits: {type: 'string', default: '5'},
      setup: {type: 'string'},
      check: {type: 'string', multiple: true, default: []},
      env: {type: 'string', multiple: true, default: []},
      'checks-only': {type: 'boolean'},
      keep: {type: 'boolean'},
      json: {type: 'boolean'},
    },
    allowPositionals: true,
  })
  const [path, ...flags] = positionals
  if (!path) throw new Error('Give the path of a repository.')
  const source = resolve(process.env.INIT_CWD ?? '.', path)
  if (!existsSync(source)) throw new Error(`There is no ${source}.`)
  if (!/^[1-9]\d*$/.test(values.commits)) throw new Error('--commits takes a whole number above 0.')
  const pairs = values.env.map((pair) => pair.match(/^(\w+)=(.*)$/s)?.slice(1))
  if (pairs.includes(undefined)) throw new Error('--env takes NAME=VALUE.')
  return {...values, source, flags, commits: Number(values.commits), env: Object.fromEntries(pairs)}
}

let scratch
try {
  const options = readOptions()
  scratch = new Scratch(options.env)
  const report = await replay(scratch, options)
  const kept = options.keep || report.problems.length > 0 ? scratch.root : undefined
  console.log(options.json ? JSON.stringify({...report, kept}, null, 2) : reportLines({...report, kept}).join('\n'))
  if (!kept) rmSync(scratch.root, {recursive: true, force: true})
  process.exitCode = report.problems.length > 0 ? 1 : 0
} catch (error) {
  console.error(`${error.message}\n${scratch ? `The scratch folder stays: ${scratch.root}` : usage}`)
  process.exitCode = 2
}
