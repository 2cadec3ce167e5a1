import {mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {dirname, join} from 'node:path'
import {fileURLToPath} from 'node:url'
import {execa} from 'execa'
import {checkout} from '../bundle.js'

export const bin = join(checkout, 'bin/run.js')
export const probe = fileURLToPath(new URL('probe.cjs', import.meta.url))

export function tasksOf(length, more = {}) {
  return Array.from({length}, (_, index) => ({
    id: `t${index}`,
    description: `Add the part number ${index} to the cart`,
    status: 'pending',
    ...more,
  }))
}

/** A committed repository with a plan. Its agent runs `before`, writes one file and says done in Claude's stream. */
export async function withProject({tasks, before = '', config, files = {}}, use) {
  const root = mkdtempSync(join(tmpdir(), 'ralph-bench-'))
  const cwd = join(root, 'project')
  const agent = join(root, 'agent')
  const write = (path, content, mode) => {
    mkdirSync(dirname(join(cwd, path)), {recursive: true})
    writeFileSync(join(cwd, path), typeof content === 'string' ? content : JSON.stringify(content, null, 2), {mode})
  }
  const env = {
    PATH: process.env.PATH,
    HOME: root,
    TERM: 'xterm',
    RALPH_CLAUDE_BINARY: agent,
    PROBE: join(root, 'probe'),
  }
  const run = execa({cwd, env, extendEnv: false})
  try {
    const done = '{"type":"result","result":"<TASK_DONE>"}'
    write('../agent', `#!/bin/sh\ncat >/dev/null\n${before}\necho work > "$RALPH_TASK_ID"\necho '${done}'\n`, 0o755)
    // Without a collection in the background, which would go on into the next measurement.
    write('../.gitconfig', '[user]\nname = Bench\nemail = bench@example.com\n[gc]\nauto = 0\n')
    write('.ralph-wiggum/config.json', {keepAwake: false, ...config})
    write('.ralph-wiggum/implementation.json', {specs: [{id: 'cart', tasks}]})
    for (const [path, content] of Object.entries(files)) write(path, content)
    // The pause lets git trust the files' times, as it does in a repository that is older than a second.
    await run('sh', ['-c', 'git init -q && sleep 1 && git add -A && git commit -qm start && sync'])
    const samples = () => readFileSync(env.PROBE, 'utf8').trim().split('\n').map(JSON.parse)
    return await use({run, agent, samples, home: root, cwd, node: (...args) => run(process.execPath, args)})
  } finally {
    rmSync(root, {recursive: true, force: true})
  }
}

export function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]
}

/** Takes each measurement in turn, `rounds` times over, so that a busy minute hits all alike. Returns their values. */
export async function interleaved(rounds, ...measurements) {
  const values = measurements.map(() => [])
  for (let round = 0; round < rounds; round += 1) {
    for (const [index, measure] of measurements.entries()) values[index].push(await measure())
  }
  return values
}

export function spread(values, digits = 0) {
  const [low, middle, high] = [Math.min(...values), median(values), Math.max(...values)].map((value) =>
    value.toFixed(digits),
  )
  return `${middle} (${low} to ${high})`
}
