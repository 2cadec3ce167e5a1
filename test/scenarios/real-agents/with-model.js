// Serves a scripted model on loopback for as long as one command runs. It is a program of its own so that both can
// share a network namespace. Usage: with-model.js '{"agent", "turns", "user"}' COMMAND...
import {spawn} from 'node:child_process'
import {once} from 'node:events'
import {appendFileSync, existsSync, readdirSync} from 'node:fs'
import {createServer} from 'node:http'
import {text} from 'node:stream/consumers'

const [settings, command, ...args] = process.argv.slice(2)
const {agent, turns, user} = JSON.parse(settings)
const {model, connect, flags = []} = await import(`./agents/${agent}.js`)
if (user !== undefined) {
  process.setgroups([])
  process.setgid(user)
  process.setuid(user)
}

function reply({prompt, hasToolResult}) {
  const turn = turns.find(({when}) => prompt.includes(when))
  if (!turn) return {say: '<TASK_BLOCKED reason="the scripted model has no turn for this prompt">'}
  return hasToolResult ? {say: turn.say ?? 'Did the work.\n\n<TASK_DONE>'} : {sh: turn.sh}
}

/** Each attempt's prompt is logged before its agent starts. */
function isFirstAttempt() {
  const logs = '.ralph-wiggum/logs'
  return (
    !existsSync(logs) || readdirSync(logs, {recursive: true}).filter((name) => name.endsWith('.prompt.md')).length < 2
  )
}

/** In a shape that the clients of all four wire formats read. */
function refuse(response, {status, message}) {
  const body = {type: 'error', error: {type: 'novel_error', code: status, message}}
  response.writeHead(status, {'content-type': 'application/json'}).end(JSON.stringify(body))
}

const subscription = turns.find((turn) => turn.subscription)?.subscription

const server = createServer(async (request, response) => {
  const body = JSON.parse((await text(request)) || '{}')
  const conversation = model.read(request.url.split('?')[0], body)
  if (!conversation) return response.writeHead(404).end()
  const error = turns.find(({when}) => conversation.prompt.includes(when))?.error
  if (error && (error.always || isFirstAttempt()) && (conversation.hasToolResult || !error.afterTool))
    return refuse(response, error)
  // A character for each request that is paid for. A chat without tools only names the conversation.
  if (!body.messages || body.tools?.length) appendFileSync('../answered.txt', '.')
  response
    .writeHead(200, {'content-type': 'text/event-stream', ...subscription})
    .end(model.write(reply(conversation), body))
})
await once(server.listen(0, '127.0.0.1'), 'listening')

const env = {...process.env, ...connect(`http://127.0.0.1:${server.address().port}`, Boolean(subscription))}
const child = spawn(command, [...args, ...flags], {env, stdio: 'inherit'})
process.on('SIGTERM', () => child.kill())
const [exitCode] = await once(child, 'exit')
process.exit(exitCode ?? 1)
