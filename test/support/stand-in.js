#!/usr/bin/env node
// Speaks Claude Code's stream and plays the turns that a test wrote. `Scratch.script` describes a turn.
import {spawnSync} from 'node:child_process'
import {appendFileSync, existsSync, readFileSync, writeSync} from 'node:fs'
import {join} from 'node:path'

if (process.argv.includes('--version')) {
  console.log('2.1.0 (stand-in)')
  process.exit(0)
}
const {STAND_IN: folder, RALPH_TASK_ID: id, RALPH_MODE: mode} = process.env
const prefix = mode === 'review' ? 'review:' : ''
const task = mode === 'probe' ? 'probe' : id && prefix + id
const read = (name) => (existsSync(join(folder, name)) ? readFileSync(join(folder, name), 'utf8') : '')
const print = (event) => writeSync(1, `${JSON.stringify(event)}\n`)

const earlier = read('calls.jsonl')
  .split('\n')
  .filter((line) => line.startsWith(`{"task":${JSON.stringify(task)},`)).length
const call = {task, prompt: readFileSync(0, 'utf8'), args: process.argv.slice(2), cwd: process.cwd(), env: process.env}
appendFileSync(join(folder, 'calls.jsonl'), `${JSON.stringify({...call, pid: process.pid})}\n`)

const script = JSON.parse(read('script.json') || '{}')
const turns = [script[task] ?? script[`${prefix}*`] ?? (prefix ? {} : {sh: 'echo work > "$RALPH_TASK_ID.txt"'})].flat()
const turn = turns[Math.min(earlier, turns.length - 1)]

const command = turn.sh ?? turn.node
if (command) {
  print({type: 'assistant', message: {content: [{type: 'tool_use', name: 'Bash', input: {command}}]}})
  const [program, option] = turn.sh ? ['sh', '-c'] : [process.execPath, '-e']
  spawnSync(program, [option, command], {stdio: ['ignore', 'inherit', 'inherit']})
}
for (const event of turn.events ?? []) print(event)
if (turn.stderr) writeSync(2, turn.stderr)
if (turn.say !== null) {
  const text = turn.say ?? 'Did the work.\n\n<TASK_DONE>'
  print({type: 'assistant', message: {content: [{type: 'text', text}]}})
  const usage = {input_tokens: 100, output_tokens: 20}
  print({type: 'result', is_error: false, result: text, total_cost_usd: turn.cost ?? 0.25, usage})
}
if (turn.hang) setInterval(() => {}, 1000)
else process.exitCode = turn.exit ?? 0
