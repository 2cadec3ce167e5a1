// An agent that speaks the Agent Client Protocol. Its argument is a list of turns, one for each start; the last repeats.
// What it hears goes to acp-heard.jsonl, unless a sandbox forbids that.
import {execSync, spawn} from 'node:child_process'
import {appendFileSync, existsSync, readFileSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {createInterface} from 'node:readline'

const file = (name) => join(process.env.STAND_IN, name)
const heard = file('acp-heard.jsonl')
const turns = JSON.parse(process.argv[2])
const starts = existsSync(heard) ? readFileSync(heard, 'utf8').split('"initialize"').length - 1 : 0
const turn = turns[Math.min(starts, turns.length - 1)]

const send = (message) => console.log(JSON.stringify({jsonrpc: '2.0', ...message}))
const update = (change) => send({method: 'session/update', params: {sessionId: 's', update: change}})
const say = (text) => update({sessionUpdate: 'agent_message_chunk', content: {type: 'text', text}})
let promptId

function work() {
  if (turn.sh) {
    update({sessionUpdate: 'tool_call', toolCallId: '1', title: turn.sh, kind: 'execute', status: 'in_progress'})
    execSync(turn.sh, {stdio: 'ignore'})
  }
  say(turn.say ?? '<TASK_DONE>')
  if (turn.exit !== undefined) process.exit(turn.exit)
  if (turn.hang) return hang()
  send(turn.error ? {id: promptId, error: turn.error} : {id: promptId, result: {stopReason: turn.stop ?? 'end_turn'}})
}

function hang() {
  writeFileSync(file('child'), String(spawn('sleep', ['600'], {stdio: 'ignore'}).pid))
  writeFileSync(file('hanging'), String(process.pid))
}

console.log('Welcome! This line is not JSON.')
for await (const line of createInterface(process.stdin)) {
  if (!turn.isConfined) appendFileSync(heard, `${line}\n`)
  const {id, method} = JSON.parse(line)
  if (turn.isMute) hang()
  else if (method === 'initialize') send({id, result: {protocolVersion: 1}})
  else if (method === 'session/new') send(turn.noSession ? {id, error: turn.noSession} : {id, result: {sessionId: 's'}})
  else if (method === 'session/cancel' && turn.hang !== 'deaf') send({id: promptId, result: {stopReason: 'cancelled'}})
  else if (method === 'session/prompt') {
    promptId = id
    work()
  }
}
