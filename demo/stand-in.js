#!/usr/bin/env node
// The demo's agent. It speaks Claude Code's stream, plans from plans/, and builds by copying tries/<task>.<try>/.
import {mkdirSync, readdirSync, readFileSync, writeFileSync} from 'node:fs'
import {dirname, join} from 'node:path'
import {text} from 'node:stream/consumers'
import {setTimeout as sleep} from 'node:timers/promises'
import {fileURLToPath} from 'node:url'

const here = dirname(fileURLToPath(import.meta.url))
const {RALPH_MODE: mode, RALPH_TASK_ID: id, RALPH_ATTEMPT: attempt, DEMO_PAUSE_MS: pause = 0} = process.env
const blocked = {'currency-1': 'The spec does not say which bank, and there is no key for its API.'}

if (process.argv.includes('--version')) {
  console.log('0.0.0 (scripted stand-in)')
} else {
  await text(process.stdin)
  await (mode === 'plan' ? plan() : build())
  const result = blocked[id] ? `<TASK_BLOCKED reason="${blocked[id]}">` : '<TASK_DONE>'
  console.log(JSON.stringify({type: 'result', is_error: false, result, total_cost_usd: 0}))
}

async function plan() {
  const file = '.ralph-wiggum/implementation.json'
  const draft = JSON.parse(readFileSync(file, 'utf8'))
  Object.assign(draft.specs[0], JSON.parse(readFileSync(join(here, 'plans', `${id}.json`), 'utf8')))
  await write(file, JSON.stringify(draft, null, 2))
}

async function build() {
  const work = join(here, 'tries', `${id}.${attempt}`)
  for (const file of readdirSync(work, {recursive: true}).filter((path) => path.endsWith('.js'))) {
    await write(file, readFileSync(join(work, file)))
  }
}

async function write(file, content) {
  const call = {type: 'tool_use', name: 'Write', input: {file_path: file}}
  console.log(JSON.stringify({type: 'assistant', message: {content: [call]}}))
  await sleep(Number(pause))
  mkdirSync(dirname(file), {recursive: true})
  writeFileSync(file, content)
}
