import {join} from 'node:path'
import {describe, expect, onTestFinished, test, vi} from 'vitest'
import {Problem} from '../../src/model/problem'
import {loadConfig} from '../../src/project/config'
import {projectAt} from '../../src/project/locate'
import {configFile, Scratch} from '../support/scratch'

const paths = {user: '../xdg/ralph-wiggum/config.json', shared: configFile, local: '.ralph-wiggum/config.local.json'}
const telegram = (settings: object) => ({notifications: {telegram: settings}})

function load({env = {}, flags = {}, ...files}) {
  const scratch = new Scratch()
  const variables = {RALPH_TELEGRAM_BOT_TOKEN: '', RALPH_TELEGRAM_CHAT_ID: '', ...env}
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value)
  vi.stubEnv('XDG_CONFIG_HOME', join(scratch.root, 'xdg'))
  onTestFinished(() => void vi.unstubAllEnvs())
  for (const [layer, content] of Object.entries(files)) scratch.write(paths[layer], content)
  return loadConfig(projectAt(scratch.dir, undefined), flags)
}

function refusal(files: object): string {
  try {
    load(files)
  } catch (error) {
    expect(error).toBeInstanceOf(Problem)
    expect(error.exitCode).toBe(2)
    return `${error.message}\n${error.nextStep}`
  }
  return expect.unreachable('the config was accepted')
}

describe('precedence', () => {
  test('with no file, the defaults hold and the folder names the project', () => {
    const {config, projectName, warnings} = load({})
    expect(config.limits).toMatchObject({attemptsPerTask: 3, timeout: 3_600_000, gateTimeout: 1_200_000})
    expect(config.qualityGates).toBeUndefined()
    expect({projectName, warnings}).toEqual({projectName: 'my shöp', warnings: []})
  })

  const layers = [
    ['user', telegram({chatId: 'user'})],
    ['shared', telegram({chatId: 'shared'})],
    ['local', telegram({chatId: 'local'})],
    ['env', {RALPH_TELEGRAM_CHAT_ID: 'env'}],
    ['flags', telegram({chatId: 'flags'})],
  ]
  test.each(layers.map(([name], index) => [name, index]))('%s wins over every layer below it', (name, index) => {
    expect(load(Object.fromEntries(layers.slice(0, index + 1))).config.notifications.telegram.chatId).toBe(name)
  })

  test('objects merge key by key, and lists are replaced', () => {
    const {config} = load({
      shared: {qualityGates: ['a', 'b'], limits: {timeout: '1h30m', attemptsPerTask: 5}},
      local: {qualityGates: [], limits: {attemptsPerTask: 1}},
    })
    expect(config).toMatchObject({qualityGates: [], limits: {timeout: 5_400_000, attemptsPerTask: 1}})
  })

  test.each([
    ['claude', 'opus'],
    ['codex', undefined],
  ])("choosing %s over claude's settings leaves the model %s", (agent, model) => {
    const shared = {agents: {build: {agent: 'claude', model: 'opus'}}}
    expect(load({shared, flags: {agents: {build: {agent}}}}).config.agents.build).toEqual({agent, model, args: []})
  })

  test('a token that is overridden is still a secret', () => {
    const {config, secrets} = load({user: telegram({botToken: '1:old'}), env: {RALPH_TELEGRAM_BOT_TOKEN: '2:new'}})
    expect(config.notifications.telegram.botToken).toBe('2:new')
    expect(secrets).toEqual(['1:old', '2:new'])
  })
})

describe('a 1.x config', () => {
  const old = {projectName: 'shop', agent: 'claude', model: 'opus', maxIterations: 7, createdAt: 'x', updatedAt: 'y'}

  test.each([
    ['bare', old],
    ['wrapped', {config: old, sessions: [{id: 'abc'}]}],
  ])('opens %s, with no warning', (_, shared) => {
    const both = {agent: 'claude', model: 'opus'}
    expect(load({shared})).toMatchObject({
      projectName: 'shop',
      config: {agents: {plan: both, build: both}, limits: {maxIterations: 7}},
      warnings: [],
    })
  })

  test("a mode's own agent wins over the top-level one, and does not take its model", () => {
    const {agents} = load({shared: {...old, agents: {build: {agent: 'codex'}}}}).config
    expect(agents).toEqual({
      plan: {agent: 'claude', model: 'opus', args: []},
      build: {agent: 'codex', args: []},
      review: {args: []},
    })
  })

  test('a fault names the key as the file has it', () => {
    expect(refusal({shared: {config: {projectName: 'shop', maxIterations: 'ten'}}})).toContain(
      'config.json, line 4, config.maxIterations: expected number',
    )
  })
})

describe('a file that people edit', () => {
  test('may have a BOM, CRLF, comments, trailing commas, nulls and a numeric chatId', () => {
    const shared = [
      '\ufeff{ // ours',
      '"qualityGates": ["curl http://localhost",], /* none */ "limits": null,',
      '"notifications": {"telegram": {"chatId": -1001234567890}},',
      '}',
    ].join('\r\n')
    expect(load({shared})).toMatchObject({
      config: {qualityGates: ['curl http://localhost'], ...telegram({chatId: '-1001234567890'})},
      warnings: [],
    })
  })

  test('may be empty', () => {
    expect(load({shared: '// nothing yet\n'}).config).toEqual(load({}).config)
  })

  test('an unknown key gets a warning with the nearest name', () => {
    expect(load({shared: {qualityGate: ['a'], limits: {timout: '5m'}}}).warnings.toSorted()).toEqual([
      expect.stringMatching(/config\.json, line 2, qualityGate: unknown key.*"qualityGates"/),
      expect.stringMatching(/config\.json, line 6, limits\.timout: unknown key.*"timeout"/),
    ])
  })

  test('a newer version is refused before its keys are judged', () => {
    expect(refusal({shared: {version: 2, limits: 'new shape'}})).toMatch(/config\.json has version 2.*\nUpgrade/)
  })

  test.each([
    ['{\n  "projectName": "shop"\n  "version": 1\n}', 'line 3: not valid JSON: comma expected at "version"'],
    ['{\r\n  "limits": {\r\n    "timeout": 30\r\n  }\r\n}', 'line 3, limits.timeout: expected a duration'],
    ['{\n  "qualityGates": [\n    "a",\n    ""\n  ]\n}', 'line 4, qualityGates[1]: expected a shell command'],
    ['{\n  "limits": {"attemptsPerTask": 0}\n}', 'line 2, limits.attemptsPerTask: '],
    ['{\n  "projectName": shop\n}', 'line 2: not valid JSON: invalid symbol after "projectName"'],
    ['{\n  "projectName": "shop"', 'line 2: not valid JSON: close brace expected at the end of the file'],
    ['[]', 'line 1: expected object'],
  ])('%j is refused with file, line and key', (local, place) => {
    expect(refusal({local})).toContain(`config.local.json, ${place}`)
  })

  test.each([
    '{"notifications": {"telegram": {\n"chatId": 1\n"botToken": "123456:AAE-very_secret"}}}',
    '{"notifications": {"telegram": {"botToken": 123456:AAE-very_secret}}}',
    `{"notifications": {"telegram": {"botToken": '123456:AAE-very_secret'}}}`,
    '{"notifications": {"telegram": {"botToken": "123456:AAE-very_secret\n}}}',
  ])('the syntax error in %j does not quote the token', (local) => {
    expect(refusal({local})).not.toContain('AAE')
  })
})

test.each([
  [{timeout: '45m'}, 'Did you mean "limits.timeout"?'],
  [{limits: {protect: []}}, 'Did you mean "protect"?'],
  [{gates: []}, 'Did you mean "qualityGates"?'],
  [{limits: {timout: '45m'}}, 'Did you mean "timeout"?'],
  [{commit: {colour: 'red'}}, 'Known here: message, allow.'],
])('the unknown key in %j gets advice that fits', (shared, advice) => {
  expect(load({shared}).warnings).toEqual([expect.stringContaining(`unknown key, ignored. ${advice}`)])
})
