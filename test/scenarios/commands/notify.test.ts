import {statSync} from 'node:fs'
import {join} from 'node:path'
import {describe, expect, test} from 'vitest'
import {Dialogue, hasPty} from '../../support/dialogue'
import {plannedProject, Scratch} from '../../support/scratch'
import {botToken, chatId, forum, oldGroup, TelegramMock} from '../../support/telegram-mock'

const localFile = '.ralph-wiggum/config.local.json'
const userFile = '../home/.config/ralph-wiggum/config.json'
const saved = (scratch, file) => JSON.parse(scratch.read(file)).notifications.telegram
const modeOf = (scratch, file) => statSync(join(scratch.dir, file)).mode & 0o777
const codeOn = async (dialogue) => (await dialogue.see(/t\.me\/shop_bot\?start=(\w+)\s/))[1]

async function project(telegram = {}) {
  const mock = await TelegramMock.start()
  return {mock, scratch: plannedProject(['a'], mock.config({botToken: undefined, chatId: undefined, ...telegram}))}
}

describe('notify test', () => {
  test('sends a message that rings, with the token from the environment', async () => {
    const {mock, scratch} = await project({chatId: Number(chatId)})
    expect((await scratch.cli('notify test', {env: {RALPH_TELEGRAM_BOT_TOKEN: botToken}})).exitCode).toBe(0)
    expect(mock.messages).toMatchObject([
      {chatId, silent: false, text: expect.stringContaining('shop: this is a test')},
    ])
  })

  test.each([
    [{}, undefined, 2, /no bot token.*notify setup/s],
    [{botToken}, undefined, 2, /no chat id/],
    [{botToken: '1:wrong', chatId}, undefined, 2, /does not know this bot token/],
    [{botToken, chatId: '9'}, undefined, 2, /chat not found/],
    [{botToken, chatId}, 'page', 1, /did not come from the Telegram Bot API/],
    [{botToken, chatId, enabled: false}, undefined, 0, /runs send no alerts/],
    [{botToken, chatId: oldGroup}, undefined, 0, /set chatId to -1001234/],
  ])('explains what is wrong, case %#', async (telegram, outage, exitCode, message) => {
    const {mock, scratch} = await project(telegram)
    mock.outage = outage
    const result = await scratch.cli('notify test')
    expect(result).toMatchObject({exitCode, stderr: expect.stringMatching(message)})
    expect(result.all).not.toContain(botToken)
  })
})

test('notify setup needs a project or --global, and a terminal', async () => {
  expect(await new Scratch().cli('notify setup')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/--global/),
  })
  const {mock, scratch} = await project()
  const result = await scratch.cli('notify setup', {input: `${botToken}\n`})
  expect(result).toMatchObject({exitCode: 2, stdout: '', stderr: expect.stringContaining('RALPH_TELEGRAM_CHAT_ID')})
  expect([mock.requests, scratch.has(localFile)]).toEqual([[], false])
})

describe.runIf(hasPty)('notify setup on a terminal', () => {
  test('asks until the token works, ignores strangers, and keeps the token private', async () => {
    const {mock, scratch} = await project()
    mock.receive('/start', '666')
    const dialogue = new Dialogue(scratch, 'notify setup')
    await dialogue.answer(/Bot token/, 'hello')
    await dialogue.answer(/not a bot token.*Bot token/s, '1:wrong')
    await dialogue.answer(/does not know.*Bot token/s, ` ${botToken} `)
    const code = await codeOn(dialogue)
    mock.receive('/start 0123456789abcdef', '666')
    mock.receive(undefined, '666')
    mock.receive(`/start ${code}`)
    await dialogue.answer(/Take commands/)
    expect(await dialogue.exitCode()).toBe(0)
    expect(saved(scratch, localFile)).toEqual({enabled: true, botToken, chatId, commands: false})
    expect([modeOf(scratch, localFile), scratch.sh('git status --porcelain')]).toEqual([0o600, ''])
    expect(mock.messages).toMatchObject([{chatId}])
    expect(dialogue.screen).not.toContain(botToken)
  })

  test('--global works outside a project, and finds a topic', async () => {
    const mock = await TelegramMock.start()
    const scratch = new Scratch().write(userFile, {notifications: {telegram: {apiRoot: mock.apiRoot}}}, 0o644)
    const dialogue = new Dialogue(scratch, 'notify setup --global')
    await dialogue.answer(/Bot token/, botToken)
    mock.receive(`/start@shop_bot ${await codeOn(dialogue)}`, forum.chatId, forum.threadId)
    await dialogue.answer(/Take commands/, 'y')
    expect(await dialogue.exitCode()).toBe(0)
    expect([saved(scratch, userFile), modeOf(scratch, userFile)]).toMatchObject([
      {botToken, ...forum, commands: true, allowedUsers: [Number(chatId)]},
      0o600,
    ])
    expect((await scratch.cli('notify test')).exitCode).toBe(0)
    expect(mock.messages).toMatchObject([forum, forum])
  })

  test('--global says when the project overrides it', async () => {
    const {mock, scratch} = await project({enabled: false})
    const dialogue = new Dialogue(scratch, 'notify setup --global')
    await dialogue.answer(/Bot token/, botToken)
    mock.receive(`/start ${await codeOn(dialogue)}`)
    await dialogue.answer(/Take commands/)
    expect([await dialogue.exitCode(), scratch.has(localFile)]).toEqual([0, false])
    expect(dialogue.screen).toContain('overrides what was saved: enabled')
  })

  test('one project can move to another chat of the same bot, leaving the topic behind', async () => {
    const {mock, scratch} = await project()
    const dialogue = new Dialogue(scratch.write(userFile, mock.config(forum)), 'notify setup')
    await dialogue.answer(/keep the current one/)
    mock.receive(`/start ${await codeOn(dialogue)}`)
    await dialogue.answer(/Take commands/)
    expect(await dialogue.exitCode()).toBe(0)
    expect(saved(scratch, localFile)).toEqual({enabled: true, chatId, threadId: 0, commands: false})
    expect((await scratch.cli('notify test')).exitCode).toBe(0)
  })

  test('a bot that something else reads is explained, and nothing is saved', async () => {
    const {mock, scratch} = await project()
    mock.webhook = true
    const dialogue = new Dialogue(scratch, 'notify setup')
    await dialogue.answer(/Bot token/, botToken)
    expect([await dialogue.exitCode(), scratch.has(localFile)]).toEqual([2, false])
    expect(dialogue.screen).toMatch(/webhook is active.*use another bot/s)
  })
})
