// How much sooner `--parallel 8` finishes 24 independent tasks of 3 s than their sum: npm run bench
import {mkdirSync, mkdtempSync, rmSync, writeFileSync} from 'node:fs'
import {availableParallelism, tmpdir} from 'node:os'
import {join} from 'node:path'
import {execa} from 'execa'
import {bundle, checkout} from './bundle.js'

const [tasks, seconds, workers, rounds] = [24, 3, 8, 5]

async function timeBuild() {
  const root = mkdtempSync(join(tmpdir(), 'ralph-bench-'))
  const cwd = join(root, 'project')
  const run = execa({cwd, env: {PATH: process.env.PATH, HOME: root}, extendEnv: false})
  const agent = {command: 'sh', args: ['-c', `sleep ${seconds}; echo work > $RALPH_TASK_ID; echo "<TASK_DONE>"`]}
  const config = {customAgents: {agent}, agents: {build: {agent: 'agent'}}, qualityGates: ['true'], keepAwake: false}
  const list = Array.from({length: tasks}, (_, index) => ({id: `t${index}`, title: `Task ${index}`, dependsOn: []}))
  try {
    mkdirSync(join(cwd, '.ralph-wiggum'), {recursive: true})
    writeFileSync(join(root, '.gitconfig'), '[user]\nname = Bench\nemail = bench@example.com\n')
    writeFileSync(join(cwd, '.ralph-wiggum/config.json'), JSON.stringify(config))
    writeFileSync(
      join(cwd, '.ralph-wiggum/implementation.json'),
      JSON.stringify({specs: [{id: 's', tasks: list}]}, null, 2),
    )
    await run('sh', ['-c', 'git init -q && git add -A && git commit -qm start'])
    const {durationMs} = await run(process.execPath, [join(checkout, 'bin/run.js'), 'build', `--parallel=${workers}`])
    return durationMs / 1000
  } finally {
    rmSync(root, {recursive: true, force: true})
  }
}

await bundle(checkout)
const times = []
for (let round = 0; round < rounds; round += 1) times.push(await timeBuild())
const median = times.toSorted((a, b) => a - b)[Math.floor(rounds / 2)]
console.log(
  `${tasks} tasks of ${seconds} s, --parallel ${workers}, ${availableParallelism()} cores, Node ${process.version}`,
)
console.log(`Runs: ${times.map((time) => `${time.toFixed(1)} s`).join(', ')}`)
console.log(`Median: ${median.toFixed(2)} s, ${((tasks * seconds) / median).toFixed(2)} times sooner than their sum`)
