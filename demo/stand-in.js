#!/usr/bin/env node
// The demo's agent. It speaks Claude Code's stream, plans from plans/, and builds by copying tries/<task>.<try>/.
import {existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync} from 'node:fs'
import {dirname, join} from 'node:path'
import {text} from 'node:stream/consumers'
import {setTimeout as sleep} from 'node:timers/promises'
import {fileURLToPath} from 'node:url'

const here = dirname(fileURLToPath(import.meta.url))
const {RALPH_MODE: mode, RALPH_TASK_ID: id, RALPH_ATTEMPT: attempt, DEMO_PAUSE_MS: pause = 0} = process.env
const done = '<TASK_DONE>'
const blocked = (reason) => `<TASK_BLOCKED reason="${reason}">`

/** What it says once it has copied that folder of tries/. */
const replies = {
  'split-1.1': `Added split(cents, people), with tests.\n${done}`,
  'split-1.2': `The shares did not add up to the bill. The first people now pay the odd cents.\n${done}`,
  'split-2.1': `Added addTip(cents, percent). It rounds the tip to the nearest cent, and has a test.\n${done}`,
  'split-3.1': `Added receipt(cents, percent, names), built from addTip, split and formatCents.\n${done}`,
  'currency-1.1': blocked('The spec does not say which bank, and there is no key for its API.'),
  'fixed-rate': `A share is converted at the fixed rate of 0.9, as you decided.\n${done}`,
  'negative-tip': `addTip now refuses a negative percentage, and a test shows it.\n${done}`,
}

/** It is no model, so these are the only words of the user's that it understands. */
const understood = [
  {task: /^currency-1$/, words: /fixed rate/i, folder: 'fixed-rate'},
  {task: /^split-2/, words: /negative tip/i, folder: 'negative-tip'},
]

if (process.argv.includes('--version')) {
  console.log('0.0.0 (scripted stand-in)')
} else {
  const prompt = await text(process.stdin)
  const result = await (mode === 'plan' ? plan() : build(prompt))
  console.log(JSON.stringify({type: 'result', is_error: false, result, total_cost_usd: 0}))
}

async function plan() {
  const file = '.ralph-wiggum/implementation.json'
  const draft = JSON.parse(readFileSync(file, 'utf8'))
  Object.assign(draft.specs[0], JSON.parse(readFileSync(join(here, 'plans', `${id}.json`), 'utf8')))
  await write(file, JSON.stringify(draft, null, 2))
  return done
}

async function build(prompt) {
  const folder = understood.find(({task, words}) => task.test(id) && words.test(prompt))?.folder ?? `${id}.${attempt}`
  const work = join(here, 'tries', folder)
  if (!existsSync(work)) return blocked('The scripted stand-in has no script for this. A real agent would try.')
  for (const file of readdirSync(work, {recursive: true}).filter((path) => path.endsWith('.js'))) {
    await write(file, readFileSync(join(work, file)))
  }
  return replies[folder]
}

async function write(file, content) {
  const call = {type: 'tool_use', name: 'Write', input: {file_path: file}}
  console.log(JSON.stringify({type: 'assistant', message: {content: [call]}}))
  await sleep(Number(pause))
  mkdirSync(dirname(file), {recursive: true})
  writeFileSync(file, content)
}
