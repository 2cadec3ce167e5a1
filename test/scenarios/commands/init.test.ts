import {join} from 'node:path'
import {describe, expect, test} from 'vitest'
import {configChanges} from '../../../src/setup/init-choices'
import {ctrlC, Dialogue, hasPty} from '../../support/dialogue'
import {configFile, planFile, plannedProject, Scratch} from '../../support/scratch'
import {botToken, chatId, TelegramMock} from '../../support/telegram-mock'

const localFile = '.ralph-wiggum/config.local.json'
const guardrails = '.ralph-wiggum/GUARDRAILS.md'
const configOf = (scratch, file = configFile) => JSON.parse(scratch.read(file))
const nodeProject = () => new Scratch().gitInit().write('package.json', {scripts: {lint: 'eslint .', test: 'jest'}})

test('scaffolds a repository with what it detects, and says what comes next', async () => {
  const scratch = nodeProject()
  const {exitCode, stdout, stderr} = await scratch.cli('init --no-try')
  expect([exitCode, stderr]).toEqual([0, ''])
  expect(stdout).toMatchInlineSnapshot(`
    "✓ Created .ralph-wiggum/
      Plan      claude
      Build     claude
      Gates     npm run lint
                npm test
      Red gates ratchet: old failures are tolerated, new ones are not
      Commits   {{type}}: {{title}}
      Telegram  off; \`ralph-wiggum-cli notify setup\` turns it on

    Next:
      1. Run \`ralph-wiggum-cli spec new "an idea"\`, or write a spec in .ralph-wiggum/specs/.
      2. Run \`ralph-wiggum-cli plan\` to turn your specs into tasks.
      3. Run \`ralph-wiggum-cli build\` to build them, one commit each.
    Before a long run, \`ralph-wiggum-cli doctor\` checks the gates and the agent."
  `)
  expect(scratch.sh('git ls-files -o .ralph-wiggum | cut -d/ -f2-').split('\n')).toEqual([
    ...['.gitattributes', '.gitignore', 'GUARDRAILS.md', 'PROGRESS.md', 'PROMPT_plan.md'],
    ...['config.json', 'implementation.json', 'schemas/config.schema.json', 'schemas/implementation.schema.json'],
    'specs/_template.md',
  ])
  expect(configOf(scratch)).toEqual({
    $schema: './schemas/config.schema.json',
    version: 1,
    projectName: 'my shöp',
    agents: {plan: {agent: 'claude'}, build: {agent: 'claude'}},
    qualityGates: ['npm run lint', 'npm test'],
    redGates: 'ratchet',
  })
  expect(configOf(scratch, planFile)).toEqual({$schema: './schemas/implementation.schema.json', version: 1, specs: []})
  expect(scratch.sh(`git check-ignore ${localFile} .ralph-wiggum/logs/x`).split('\n')).toHaveLength(2)
  expect(scratch.sh('git check-attr merge .ralph-wiggum/PROGRESS.md')).toMatch(/union$/)
})

test('flags win over detection, and their text stays as typed', async () => {
  const scratch = nodeProject()
  const gate = 'grep -q "a, {{b}}" <x && echo \\'
  await scratch.cli(['init', '-a', 'claude', '-m', 'sonnet', '--plan-model', 'opus', '--gate', gate, '--gate', 'true'])
  expect(configOf(scratch)).toMatchObject({
    agents: {plan: {agent: 'claude', model: 'opus'}, build: {agent: 'claude', model: 'sonnet'}},
    qualityGates: [gate, 'true'],
  })
})

test('works outside git with no agent and no gates, and says so', async () => {
  const scratch = new Scratch()
  const {exitCode, all} = await scratch.cli('init -y', {env: {RALPH_CLAUDE_BINARY: '/nowhere'}})
  expect(exitCode).toBe(0)
  expect(all).toMatch(/No coding agent is installed.*not a git repository.*unverified/s)
  expect(configOf(scratch)).toEqual({
    $schema: expect.any(String),
    version: 1,
    projectName: 'my shöp',
    redGates: 'ratchet',
  })
})

test('an agent that is not installed is only a warning', async () => {
  const scratch = nodeProject()
  const {exitCode, stderr} = await scratch.cli('init -a claude', {env: {RALPH_CLAUDE_BINARY: '/nowhere'}})
  expect([exitCode, configOf(scratch).agents.build.agent]).toEqual([0, 'claude'])
  expect(stderr).toMatch(/^Warning: Claude Code is not installed.*npm install/)
})

test.each([
  [['--build-agent', 'clod'], 'Did you mean "claude"?'],
  [['--gate', ' '], '--gate is empty'],
  [['--gate', 'npm', 'test'], 'Unexpected argument'],
])('init %j changes nothing', async (args, message) => {
  const scratch = nodeProject()
  const {exitCode, stderr} = await scratch.cli(['init', ...args])
  expect([exitCode, scratch.has('.ralph-wiggum')]).toEqual([2, false])
  expect(stderr).toContain(message)
})

test('an existing project is refused without -f, also from a subfolder', async () => {
  const scratch = plannedProject().write('src/a.js', '').commit()
  const cwd = join(scratch.dir, 'src')
  expect(await scratch.cli('init')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/already here.*init -f/s),
  })
  expect(await scratch.cli('init', {cwd})).toMatchObject({exitCode: 2, stderr: expect.stringContaining(scratch.dir)})
  expect(scratch.sh('git status --porcelain')).toBe('')

  expect((await scratch.cli('init -f', {cwd})).stdout).toContain('Renewed ../.ralph-wiggum/')
  scratch.sh('mkdir src/.ralph-wiggum')
  await scratch.cli('init -f', {cwd})
  expect(configOf(scratch, `src/${configFile}`).projectName).toBe('src')
})

describe('-f', () => {
  test('keeps specs, plan, progress and settings, and every edited version of a template', async () => {
    const scratch = plannedProject(['a'], {agents: {plan: {agent: 'claude'}, build: {agent: 'claude', model: 'opus'}}})
    scratch.write('package.json', {scripts: {test: 'jest'}}).write('.ralph-wiggum/PROGRESS.md', 'history\n')
    await scratch.cli('init --schemas')
    scratch.commit()
    for (const text of ['first', 'second', 'first']) {
      expect((await scratch.write(guardrails, text).cli('init -f')).stdout).toMatch(/Kept +\S+GUARDRAILS\.md.*bak/)
    }
    expect((await scratch.cli('init -f')).stdout).not.toContain('Kept')
    expect(scratch.sh('git diff')).toBe('')
    expect(scratch.read(guardrails)).toMatch(/^# Guardrails/)
    expect(scratch.sh('ls .ralph-wiggum/*.bak | wc -l').trim()).toBe('2')
    expect([scratch.read(`${guardrails}.bak`), scratch.read(`${guardrails}.2.bak`)]).toEqual(['first', 'second'])
  })

  test('edits a 1.x config in place, and moves its token out', async () => {
    const scratch = plannedProject().write('.ralph-wiggum/.gitignore', 'mine')
    scratch.write(
      configFile,
      `{
  "config": {
    // ours
    "agent": "claude",
    "model": "opus",
    "maxIterations": 9,
    "notifications": {"telegram": {"botToken": "${botToken}", "chatId": 1}},
  },
  "sessions": [{"id": "s1"}]
}`,
    )
    const {stdout, stderr} = await scratch.cli('init -f --build-model sonnet')
    expect(stdout).toMatch(/Plan +claude \(opus\)\n +Build +claude \(sonnet\)/)
    expect(stderr).toContain('Moved the Telegram bot token')
    expect(scratch.read(configFile)).toMatch(/\/\/ ours.*"maxIterations": 9.*"sonnet".*"sessions".*"s1"/s)
    expect(scratch.sh(`grep -rl '${botToken}' .ralph-wiggum`)).toBe(localFile)
    expect(scratch.read('.ralph-wiggum/.gitignore')).toBe('mine\nconfig.local.json\nlogs/\n')
  })

  test('does not put detected gates over those of the plan', async () => {
    const scratch = nodeProject().write(planFile, {qualityGates: ['make ci'], specs: []})
    expect((await scratch.cli('init -f')).stdout).toMatch(/Gates +make ci/)
    expect(configOf(scratch)).not.toHaveProperty('qualityGates')
  })

  test('is refused during a run, which would undo it, and so is notify setup', async () => {
    const scratch = plannedProject(['a']).script({a: {sh: 'touch ../working', say: null, hang: true}})
    const build = scratch.cli('build')
    await scratch.waitFor('../working')
    for (const command of ['init -f -m opus', 'notify setup']) {
      expect(await scratch.cli(command)).toMatchObject({
        exitCode: 2,
        stderr: expect.stringContaining('build is running'),
      })
    }
    await scratch.cli('stop')
    expect((await build).exitCode).toBe(130)
  })

  test('drops the model of an agent that it replaces', () => {
    const current = {plan: {agent: 'other', model: 'theirs'}, build: {agent: 'claude', model: 'opus'}}
    expect(configChanges({plan: {agent: 'claude'}, build: {agent: 'claude'}}, current)).toStrictEqual({
      'agents.plan.agent': 'claude',
      'agents.plan.model': undefined,
      'agents.build.agent': 'claude',
    })
  })

  test.each([
    [configFile, '{\n  "limits": oops\n}', 'config.json, line 2'],
    [planFile, '{"version": 2}', 'has version 2'],
  ])('touches nothing when %s cannot be read', async (file, text, message) => {
    const scratch = plannedProject().write(file, text).commit()
    expect(await scratch.cli('init -f')).toMatchObject({exitCode: 2, stderr: expect.stringContaining(message)})
    expect(scratch.sh('git status --porcelain')).toBe('')
  })
})

describe.runIf(hasPty)('on a terminal', () => {
  async function upToTelegram(mock) {
    const scratch = nodeProject().write('../home/.config/ralph-wiggum/config.json', {
      notifications: {telegram: {apiRoot: mock.apiRoot}},
    })
    const dialogue = new Dialogue(scratch, 'init -a claude -m opus --gate true --purpose Shop --quality library')
    await dialogue.answer(/through Telegram/, 'y')
    await dialogue.answer(/Bot token/, botToken)
    return {scratch, dialogue}
  }

  test('asks, with what it detected as the defaults', async () => {
    const scratch = nodeProject()
    const dialogue = new Dialogue(scratch, 'init')
    await dialogue.answer(/Agent to plan and build with.*Claude Code/s)
    await dialogue.answer(/Model to plan/, 'opus')
    await dialogue.answer(/Model to build/)
    await dialogue.answer(/npm run lint.*npm test/s, ' ')
    await dialogue.answer(/Another command/, './smoke.sh')
    await dialogue.answer(/Another command/)
    await dialogue.answer(/project for/, 'Sells tea')
    await dialogue.answer(/Quality level/, '\x1b[B')
    await dialogue.answer(/through Telegram/)
    expect(await dialogue.exitCode()).toBe(0)
    const {agents, qualityGates} = configOf(scratch)
    expect(agents).toEqual({plan: {agent: 'claude', model: 'opus'}, build: {agent: 'claude'}})
    expect(qualityGates).toEqual(['npm test', './smoke.sh'])
    expect(scratch.read('.ralph-wiggum/GUARDRAILS.md')).toContain('- Purpose: Sells tea\n- Quality: prototype.')
  })

  test('Enter at every question of -f leaves the config as it is', async () => {
    const agents = {plan: {agent: 'claude', model: 'opus'}, build: {agent: 'claude'}}
    const scratch = plannedProject(['a'], {agents}).write('Cargo.toml', '')
    await scratch.cli('init --schemas')
    scratch.commit()
    const dialogue = new Dialogue(scratch, 'init -f')
    for (const question of [
      /Agent to/,
      /opus/,
      /Model to build/,
      /cargo test/,
      /Another/,
      /project for/,
      /Quality/,
      /Telegram/,
    ]) {
      await dialogue.answer(question)
    }
    expect([await dialogue.exitCode(), scratch.sh('git diff')]).toEqual([0, ''])
  })

  test('-y asks nothing', async () => {
    expect(await new Dialogue(nodeProject(), 'init -y').exitCode()).toBe(0)
  })

  test('Ctrl+C at a question writes nothing', async () => {
    const scratch = nodeProject()
    const dialogue = new Dialogue(scratch, 'init')
    await dialogue.answer(/Agent to/)
    await dialogue.press(/Model to plan/, ctrlC)
    expect([await dialogue.exitCode(), scratch.has('.ralph-wiggum')]).toEqual([130, false])
  })

  test('sets up Telegram', async () => {
    const mock = await TelegramMock.start()
    const {scratch, dialogue} = await upToTelegram(mock)
    mock.receive(`/start ${(await dialogue.see(/\?start=(\w+)\s/))[1]}`)
    await dialogue.answer(/Take commands/)
    expect(await dialogue.exitCode()).toBe(0)
    expect(dialogue.screen).toMatch(/Telegram +on/)
    expect(configOf(scratch, localFile).notifications.telegram).toEqual({
      enabled: true,
      botToken,
      chatId,
      commands: false,
    })
    expect(mock.texts()).toEqual([expect.stringContaining('my shöp')])
  })

  test('Ctrl+C while it waits for the tap writes nothing', async () => {
    const {scratch, dialogue} = await upToTelegram(await TelegramMock.start())
    await dialogue.press(/Waiting/, ctrlC)
    expect([await dialogue.exitCode(), scratch.has('.ralph-wiggum')]).toEqual([130, false])
    expect(dialogue.screen).toContain('Nothing was written')
  })

  test('a dead Telegram does not lose the other answers', async () => {
    const mock = await TelegramMock.start()
    mock.outage = 'drop'
    const {scratch, dialogue} = await upToTelegram(mock)
    expect([await dialogue.exitCode(), scratch.has(configFile), scratch.has(localFile)]).toEqual([0, true, false])
    expect(dialogue.screen).toMatch(/Warning: Telegram cannot be reached.*notify setup/s)
  })
})
