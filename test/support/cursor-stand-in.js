#!/usr/bin/env node
// Written from Cursor's docs and other projects' reports, not recorded: the real program needs an account.
import {readFileSync, writeFileSync} from 'node:fs'
import {flag, readFlags, text} from './stand-in-flags.js'

const values = readFlags({
  print: {...flag, short: 'p'},
  force: flag,
  yolo: flag,
  trust: flag,
  'approve-mcps': flag,
  'output-format': text,
  model: text,
  mode: text,
  workspace: text,
})
const print = (event) => console.log(JSON.stringify(event))

if (values.version) {
  console.log('2026.09.18 (stand-in)')
} else if (!values.print || values['output-format'] !== 'stream-json') {
  throw new Error('Expected --print and --output-format stream-json')
} else if (!process.env.CURSOR_API_KEY) {
  console.error('Authentication required')
  process.exitCode = 1
} else if (!values.trust) {
  console.log('Workspace Trust Required')
} else {
  const prompt = readFileSync(0, 'utf8')
  const say = (words) => print({type: 'assistant', message: {content: [{type: 'text', text: words}]}})
  const allowed = values.force || values.yolo
  const args = {command: 'cat > work.txt'}
  // The early marker ends up in `result`, where it must not count.
  const [first, last] = ['If I get stuck I will say\n<TASK_BLOCKED reason="stuck">\n', 'Wrote the file.\n\n<TASK_DONE>']
  print({type: 'system', subtype: 'init'})
  print({type: 'user', message: {content: [{type: 'text', text: prompt}]}})
  say(first)
  print({type: 'tool_call', subtype: 'started', tool_call: {shellToolCall: {args}}})
  if (allowed) writeFileSync('work.txt', `${values.model}\n${prompt}`)
  print({
    type: 'tool_call',
    subtype: 'completed',
    tool_call: {shellToolCall: {args, result: allowed ? {success: {}} : {rejected: {}}}},
  })
  say(last)
  print({
    type: 'result',
    subtype: 'success',
    is_error: false,
    result: first + last,
    usage: {inputTokens: 300, outputTokens: 40},
  })
  // The real one may stay alive after its result.
  if (allowed) setInterval(() => {}, 1000)
}
