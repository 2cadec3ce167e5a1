#!/usr/bin/env node
// Written from Amp's help and docs, not recorded: the real program needs an account.
import {readFileSync, writeFileSync} from 'node:fs'
import {flag, readFlags, text} from './stand-in-flags.js'

// `--execute` may take the prompt as its value, which this stand-in does not allow.
const values = readFlags({
  execute: flag,
  'stream-json': flag,
  'no-ide': flag,
  'no-archive-after-execute': flag,
  mode: text,
  visibility: text,
  'settings-file': text,
})
const print = (event) => console.log(JSON.stringify(event))

if (values.version) {
  console.log('0.0.1 (stand-in)')
} else if (!values.execute || !values['stream-json'] || !/^(low|medium|high|ultra)$/.test(values.mode ?? 'medium')) {
  throw new Error('Expected --execute, --stream-json and a known mode')
} else if (!process.env.AMP_API_KEY) {
  console.log('No API key found. Starting login flow...')
  setInterval(() => {}, 1000)
} else {
  const prompt = readFileSync(0, 'utf8')
  const usage = {input_tokens: 100, cache_creation_input_tokens: 10, cache_read_input_tokens: 50, output_tokens: 20}
  const say = (block) => print({type: 'assistant', parent_tool_use_id: null, message: {content: [block], usage}})
  const result = 'Wrote the file.\n\n<TASK_DONE>'
  print({type: 'system', subtype: 'init'})
  print({type: 'user', message: {content: [{type: 'text', text: prompt}]}})
  say({type: 'tool_use', name: 'create_file', input: {path: 'work.txt'}})
  writeFileSync('work.txt', `${values.mode}\n${prompt}`)
  say({type: 'text', text: result})
  print({type: 'result', subtype: 'success', is_error: false, result})
}
