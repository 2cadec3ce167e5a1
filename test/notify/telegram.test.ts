import {once} from 'node:events'
import {createServer, getDefaultAutoSelectFamilyAttemptTimeout} from 'node:net'
import {expect, onTestFinished, test} from 'vitest'
import {configSchema} from '../../src/model/config'
import {telegramListener} from '../../src/notify/telegram'
import {audited, blocked, done, ended, failed, planned, started} from '../support/run-events'
import {botToken, forum, oldGroup, TelegramMock} from '../support/telegram-mock'

const flood = (seconds: number) => ({code: 429, description: 'Too Many Requests', parameters: {retry_after: seconds}})

async function listening(settings = {}) {
  const mock = await TelegramMock.start()
  const warnings: string[] = []
  const config = configSchema.parse(mock.config(settings)).notifications.telegram
  const listener = telegramListener({config, projectName: 'shop', warn: (text) => warnings.push(text)})
  const emit = (...events) => {
    for (const event of events) listener.onEvent(event)
  }
  const delivered = (amount: number) => expect.poll(() => mock.messages.length).toBe(amount)
  const icons = () => mock.texts().map((text) => text.split(' ')[0])
  return {mock, warnings, emit, delivered, icons, close: () => listener.close()}
}

test('alerts arrive in order, and only what needs a person rings', async () => {
  const {mock, warnings, emit, delivered, icons, close} = await listening()
  emit(started(), done(), blocked(), failed(), ended({exitCode: 3}))
  await delivered(5)
  await close()
  expect(icons()).toEqual(['▶️', '✅', '🚧', '❌', '⚠️'])
  expect(mock.messages.map(({silent}) => silent)).toEqual([true, true, false, false, false])
  expect(warnings).toEqual([])
})

test('text arrives as typed, cut to fit, and without the token', async () => {
  const {mock, emit, delivered} = await listening()
  const typed = '<b>a & b</b> *x_y* [z](w) `$(id)` {{q}} 100%+1 \\ é 日本 👩‍👩‍👧'
  emit(blocked({title: typed, reason: typed}), failed({reason: '😀'.repeat(9000)}))
  emit(failed({reason: `${'x'.repeat(2975)}${botToken} and more`}))
  await delivered(3)
  expect(mock.texts()[0]).toContain(`${typed}\n${typed}`)
  expect(mock.texts()[2]).toContain('x[redacted]')
})

test('the filter picks events, with a planned spec as a task done, and threadId picks the topic', async () => {
  const {mock, emit, close} = await listening({...forum, events: ['task-done']})
  emit(started({mode: 'plan'}), planned(), blocked(), ended())
  await close()
  expect(mock.messages).toMatchObject([{...forum, text: expect.stringContaining('planned: Cart')}])
})

test.each([
  ['spec-audited', 'audit of cart'],
  ['task-done', '1 of 3 done'],
])('the filter tells an audit from a finished task: %s', async (kind, text) => {
  const {mock, emit, close} = await listening({events: [kind]})
  emit(done(), audited())
  await close()
  expect(mock.texts()).toEqual([expect.stringContaining(text)])
})

test('alerts follow a group that became a supergroup', async () => {
  const {mock, warnings, emit, delivered} = await listening({chatId: oldGroup})
  emit(started(), ended())
  await delivered(2)
  expect(mock.requests.map(({fields}) => fields.chat_id)).toEqual([oldGroup, forum.chatId, forum.chatId])
  expect(warnings).toEqual([])
})

test('a 429 is waited out, and nothing is lost or reordered', async () => {
  const {mock, warnings, emit, delivered, icons} = await listening()
  mock.faults = [undefined, flood(1), flood(1)]
  emit(started(), done(), ended())
  await delivered(3)
  expect([icons(), mock.tooEarly, warnings]).toEqual([['▶️', '✅', '🏁'], 0, []])
})

test('a 429 that outlasts the run is honoured to the end', async () => {
  const {mock, warnings, emit, close} = await listening()
  mock.faults = [flood(3600)]
  emit(started(), ended())
  await close()
  expect(mock.requests).toHaveLength(1)
  expect(warnings).toEqual([expect.stringContaining('Too Many Requests')])
})

test('one hiccup is no news', async () => {
  const {mock, warnings, emit, delivered} = await listening()
  mock.faults = ['drop', undefined, {code: 502}]
  emit(started(), done())
  await delivered(2)
  expect(warnings).toEqual([])
})

test('what needs a person outlives an outage', async () => {
  const {mock, warnings, emit, delivered, icons} = await listening()
  mock.faults = Array(4).fill('drop')
  emit(done(), blocked(), ended())
  await delivered(2)
  expect([icons(), warnings.length]).toEqual([['🚧', '🏁'], 1])
})

test.each([
  ['a wrong token', {botToken: '1:wrong-token'}, undefined, 'does not know this bot token'],
  ['an unknown chat', {chatId: 9}, undefined, 'chat not found'],
  ['an unknown topic', {threadId: 9}, undefined, 'thread not found'],
  ['a page that echoes the URL', {}, 'page', 'did not come from the Telegram Bot API'],
  ['an error that echoes the token', {}, {code: 400, description: `No /bot${botToken}/`}, 'No /bot[redacted]/'],
  ['a broken connection', {}, 'drop', 'cannot be reached: ECONNRESET'],
  ['a server that hangs', {}, 'hang', 'did not answer'],
])('%s gives one warning, without the token', async (_, settings, outage, expected) => {
  const {mock, warnings, emit, close} = await listening(settings)
  mock.outage = outage
  emit(started(), done(), blocked(), ended())
  await close()
  expect(warnings).toEqual([expect.stringContaining(expected)])
  expect(warnings[0]).not.toContain(botToken)
})

test('when time is short, what needs a person and the end of the run go out as one message', async () => {
  const {mock, emit, close} = await listening()
  mock.faults = ['hang']
  emit(started(), done(), blocked(), done(), failed(), ended())
  await close()
  expect(mock.messages).toMatchObject([{silent: false, text: expect.stringMatching(/^🚧[^✅]*❌[^✅]*🏁/u)}])
})

test('close leaves no socket behind, even one stuck in its handshake', async () => {
  const server = createServer((socket) => socket.unref().resume())
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  const {warnings, emit, close} = await listening({apiRoot: `https://127.0.0.1:${server.address().port}`})
  const sockets = () => process.getActiveResourcesInfo().filter((name) => name === 'TCPSocketWrap')
  emit(started(), ended())
  await once(server, 'connection')
  expect(sockets()).not.toEqual([])
  await close()
  await expect.poll(sockets).toEqual([])
  expect(warnings).toHaveLength(1)
})

test('each address gets long enough to connect over a slow link', async () => {
  await listening()
  expect(getDefaultAutoSelectFamilyAttemptTimeout()).toBe(2000)
})
