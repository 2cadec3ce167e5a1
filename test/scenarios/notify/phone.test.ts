import {expect, test} from 'vitest'
import {plannedProject} from '../../support/scratch'
import {botToken, chatId, forum, TelegramMock} from '../../support/telegram-mock'

const held = {
  sh: 'touch "$STAND_IN/held"; until [ -e "$STAND_IN/go" ]; do sleep 0.05; done; echo x > "$RALPH_TASK_ID.txt"',
}
const works = {sh: 'echo x > "$RALPH_TASK_ID.txt"'}
const blocks = {say: '<TASK_BLOCKED reason="no key">'}
const asks = (question: string) => ({say: `<TASK_QUESTION>${question}</TASK_QUESTION>`})

async function project(tasks, script, telegram = {}, given?: TelegramMock) {
  const mock = given ?? (await TelegramMock.start())
  const config = mock.config({commands: true, ...telegram})
  const scratch = plannedProject(tasks).write('.ralph-wiggum/config.local.json', config).script(script)
  const all = (part: string) => mock.messages.filter(({text}) => text.includes(part))
  const see = async (part: string) => {
    await expect.poll(() => all(part)).not.toEqual([])
    return all(part).at(-1)
  }
  const say = async (...message: Parameters<TelegramMock['receive']>) => {
    const before = all('💬').length
    mock.receive(...message)
    await expect.poll(() => all('💬').length).toBeGreaterThan(before)
    return all('💬')[before].text
  }
  const polling = async () => {
    await scratch.waitFor('../held')
    await expect.poll(() => mock.requests.some(({fields}) => Number(fields.timeout) > 0)).toBe(true)
  }
  const prompts = (id: string) => scratch.calls().flatMap(({task, prompt}) => (task === id ? prompt : []))
  return {mock, scratch, all, see, say, polling, prompts, release: () => scratch.write('../go', '')}
}

test('/undo and /redo reach landed tasks, and the outcome of an undo is told', async () => {
  const {scratch, see, say, polling, prompts, release} = await project(['a', 'b', 'c'], {c: held})
  const run = scratch.cli('build')
  await polling()
  await expect.poll(() => prompts('c')).toHaveLength(1)
  expect(await say('/redo b')).toContain('Send /redo ID TEXT')
  expect(await say('/undo a')).toContain('a is to be undone')
  expect(await say('/redo b Round it —fresh')).toContain('built anew')
  release()
  await see('Undid a')
  expect((await run).exitCode).toBe(0)
  expect(scratch.statuses()).toEqual(['skipped', 'completed', 'completed'])
  expect(prompts('b')[1]).toContain('Round it')
})

test('commands steer a build, their text stays text, and one message shows the progress', async () => {
  const {mock, scratch, all, see, say, polling, prompts, release} = await project(['a', 'b', 'c'], {a: held})
  const run = scratch.cli('build')
  await polling()
  const odd = '<b>$(touch pwned)</b> {{x}}'
  expect(await say('/help')).toContain('/retry ID')
  expect(await say('/status@Shop_bot')).toMatch(/0 of 3 tasks done.*Now: Build a/s)
  expect(await say('/log')).toContain('Build a (attempt 1, claude)')
  expect(await say('/hint')).toContain('Send /hint TEXT')
  expect(await say('/stop it')).toContain('Nothing was stopped')
  expect(await say('/retry nope')).toContain('nope')
  for (const text of [`/hint ${odd} ${botToken}`, `/add \x1b[31m${odd}`, '/skip c', '/pause']) await say(text)
  release()
  await see('\npaused')
  expect(prompts('b')).toEqual([])
  await say('/resume')
  expect((await run).exitCode).toBe(0)
  expect(scratch.statuses().sort()).toEqual(['completed', 'completed', 'completed', 'skipped'])
  expect(prompts('b')[0]).toContain(`${odd} [redacted]`)
  expect([all('➕')[0].text.endsWith(`\n${odd}`), all('\x1b'), scratch.has('pwned')]).toEqual([true, [], false])
  expect([all('📊'), all('✅')]).toEqual([[mock.messages[0]], []])
  expect(mock.messages[0].text).toMatch(/3 of 4 tasks done.*finished.*Landed: Build a/s)
})

test('strangers, forwards and commands from before the run do nothing', async () => {
  const {mock, scratch, all, say, polling, release} = await project(['a', 'b'], {a: held})
  mock.receive('/skip a')
  mock.receive('/stop now')
  const run = scratch.cli('build')
  await polling()
  mock.receive('/skip b', '666')
  mock.receive('/skip b', forum.chatId)
  mock.receive('/skip b', chatId, undefined, {forward_origin: {type: 'hidden_user'}})
  mock.receive('/skip@other_bot b')
  await say('/help')
  release()
  expect([(await run).exitCode, scratch.statuses()]).toEqual([0, ['completed', 'completed']])
  expect(all('💬').map(({text}) => text.split('\n')[0])).toEqual([
    '💬 shop: Commands from before this run were dropped.',
    '💬 shop: commands',
  ])
})

test('in a group only allowed users count, and only in the topic', async () => {
  const group = {...forum, allowedUsers: [Number(chatId)]}
  const {mock, scratch, see, say, polling} = await project(['a', 'b', 'c'], {a: blocks, b: held}, group)
  const run = scratch.cli('build')
  await polling()
  mock.press(await see('🚧'), 'Skip', 666)
  mock.receive('/skip c', forum.chatId, forum.threadId, {from: {id: 666, is_bot: false}})
  mock.receive('/skip c', forum.chatId, 99)
  await say('/stop now', forum.chatId, forum.threadId)
  await run
  expect([scratch.statuses(), (await scratch.status()).run.state]).toEqual([
    ['blocked', 'pending', 'pending'],
    'stopped',
  ])
})

test('a reply answers the question of a run that waits', async () => {
  const {mock, scratch, see, prompts} = await project(['a'], {a: [asks('Which folder?'), works]})
  const run = scratch.cli('build --wait')
  const question = await see('❓')
  expect(question.text).toContain('ralph-wiggum-cli answer a "…"')
  await see('waiting for your answer to a')
  mock.reply(question, '/tmp is $(fine)')
  expect((await run).exitCode).toBe(0)
  expect(prompts('a')[1]).toContain('/tmp is $(fine)')
})

test('buttons stay while the run listens, and go when it ends', async () => {
  const {scratch, all, see, polling, release} = await project(['a', 'b', 'c'], {a: blocks, b: held, c: blocks})
  const run = scratch.cli('build')
  await polling()
  expect((await see('🚧')).buttonsRemoved).toBeUndefined()
  release()
  await run
  expect(all('🚧').map(({buttonsRemoved}) => buttonsRemoved)).toEqual([true, true])
})

test('the phone rings once if an API key is billed in place of a subscription', async () => {
  const {scratch, all} = await project(['a', 'b'], {'*': works}, {commands: false})
  await scratch.cli('build --review', {env: {ANTHROPIC_API_KEY: 'dummy-key'}})
  expect(all('ANTHROPIC_API_KEY is set')).toMatchObject([{silent: false}])
})

test('answers and presses between runs are honoured at the next start, for what is still open', async () => {
  const long = 'b'.repeat(70)
  const script = {a: [asks('Red?'), asks('Round?'), works], [long]: [blocks, works], c: blocks}
  const {mock, scratch, all, prompts} = await project(['a', long, 'c'], script)
  await scratch.cli('build')
  const [first] = all('❓')
  mock.reply(first, 'Crimson')
  mock.press(all('🚧')[0], 'Retry')
  mock.press(all('🚧')[1], 'Skip')
  mock.press(all('🚧')[1], 'Retry')
  await scratch.cli('build')
  expect([scratch.statuses(), prompts('a')[1]]).toEqual([
    ['blocked', 'completed', 'skipped'],
    expect.stringContaining('Crimson'),
  ])
  mock.reply(first, 'Scarlet')
  await scratch.cli('build')
  expect([prompts('a').length, all('no longer open').length]).toEqual([2, 2])
})

test("another project's buttons and replies act on nothing, though the task ids match", async () => {
  const one = await project(['a'], {a: asks('Red?')})
  const two = await project(['a'], {a: asks('Red?')}, {}, one.mock)
  await one.scratch.cli('build')
  await two.scratch.cli('build')
  one.mock.press(one.all('❓')[0], 'Skip')
  one.mock.reply(one.all('❓')[0], 'Yes')
  await two.scratch.cli('build')
  expect([two.scratch.statuses(), two.prompts('a').length]).toEqual([['blocked'], 1])
  expect(two.all('belongs to another project')).toHaveLength(2)
})

test('a bot that something else reads is told of once, and alerts go on', async () => {
  const {mock, scratch, all} = await project(['a'], {a: blocks})
  mock.webhook = true
  expect((await scratch.cli('build')).all.match(/no more commands/g)).toHaveLength(1)
  expect([all('no more commands').length, all('🚧').length]).toEqual([1, 1])
})

test('a Telegram that never answers holds up no build', async () => {
  const {mock, scratch} = await project(['a'], {})
  mock.outage = 'hang'
  expect([(await scratch.cli('build')).exitCode, scratch.statuses()]).toEqual([0, ['completed']])
})

test('without commands nothing is read and there are no buttons', async () => {
  const {mock, scratch, all} = await project(['a'], {a: blocks}, {commands: false})
  await scratch.cli('build')
  expect(new Set(mock.requests.map(({method}) => method))).toEqual(new Set(['sendMessage']))
  expect(all('🚧')).toMatchObject([{buttons: undefined}])
})

test('screenshots arrive as photos, and links do not', async () => {
  const png = Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex')
  const sh = `node -e 'fs.writeFileSync("../shot.png", "${png.toString('hex')}", "hex")'; ${works.sh}
    cp ../shot.png "$RALPH_ARTIFACTS_DIR/cart.png"; ln -s "$STAND_IN/shot.png" "$RALPH_ARTIFACTS_DIR/link.png"`
  const {mock, scratch} = await project(
    ['a'],
    {a: {sh: `[ -d "$RALPH_ARTIFACTS_DIR" ] || exit; ${sh}`}},
    {commands: false},
  )
  await scratch.cli('build')
  expect(mock.photos).toEqual([{caption: '🖼 shop: Build a\ncart.png', bytes: png}])
})
