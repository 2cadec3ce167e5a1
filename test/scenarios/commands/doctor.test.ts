import {expect, it} from 'vitest'
import {platform} from '../../../src/system/platform/current'
import {configFile, planFile, plannedProject, Scratch} from '../../support/scratch'
import {botToken, TelegramMock} from '../../support/telegram-mock'

const localConfig = '.ralph-wiggum/config.local.json'
const loggedOut = {say: null, exit: 1, stderr: 'Invalid API key · Please run /login'}

async function doctor(project: Scratch, flags = '', options = {}) {
  const {exitCode, stdout, all} = await project.cli(`doctor --json${flags}`, options)
  const report = JSON.parse(stdout)
  const at = (level) => report.findings.filter((finding) => finding.level === level)
  return {exitCode, all, ...report, errors: at('error'), warnings: at('warning'), skipped: at('skipped')}
}

const finding = (check: string, message: RegExp, fix = /./) => ({
  check,
  message: expect.stringMatching(message),
  fix: expect.stringMatching(fix),
})

it('passes a healthy project, as `check` too, without writing a file or starting an agent', async () => {
  const project = plannedProject()
  const snapshot = () => project.sh('find . ../tmp ../home -type f -printf "%p %T@\\n" -o -print | sort')
  const before = snapshot()
  const {exitCode, stdout} = await project.cli('check')
  expect(stdout).toMatch(/✓ identity +Tester <tester@example.com>\n/)
  expect(stdout).toMatch(/✓ agent +claude 2\.1\.0 at /)
  expect(stdout).toContain('No errors, 0 warnings.')
  expect(exitCode).toBe(0)
  expect(snapshot()).toBe(before)
  expect(project.calls()).toEqual([])
})

it.each([
  ['tree', /uncommitted.*notes\.txt/, (p) => p.write('notes.txt', 'mine')],
  ['tree', /detached/, (p) => p.sh('git switch -q --detach')],
  ['identity', /who you are/, (p) => p.sh('git config --unset user.email; git config user.useConfigOnly true')],
  ['commit', /no ticket/, (p) => p.write('.git/hooks/commit-msg', 'echo no ticket; exit 1', 0o755)],
  ['config', /config\.json, line 1/, (p) => p.write(configFile, '{"limits": ')],
  ['plan', /implementation\.json, line 1/, (p) => p.write(planFile, '{"specs": 1}')],
  ['plan', /no tasks/, (p) => p.write(planFile, {specs: []})],
  ['agent', /not installed/, (p) => p.write(configFile, {agents: {build: {agent: 'codex'}}})],
  ['agent', /clod/, (p) => p.write(planFile, {specs: [{id: 's', tasks: [{id: 'a', title: 'A', agent: 'clod'}]}]})],
])('finds the one fault in %s that a build refuses too: %s', async (check, message, spoil) => {
  const project = plannedProject()
  spoil(project)
  const report = await doctor(project)
  expect(report).toMatchObject({exitCode: 2, ok: false, errors: [finding(check, message)]})
  expect(report.findings.at(-1).check).toBe('awake')
  expect((await project.cli('build')).stderr).toContain(report.errors[0].message)
})

it('points at init where there is no project', async () => {
  expect(await doctor(new Scratch())).toMatchObject({exitCode: 2, errors: [finding('project', /no \.ralph/, /init/)]})
})

it('names the missing key where only the builder is configured', async () => {
  const {stdout} = await plannedProject(['a'], {agents: {build: {agent: 'claude'}}}).cli('doctor')
  expect(stdout).toContain('"agents.plan" names no agent, so the first installed one is used: claude.')
  expect(stdout).not.toContain('No agent is configured')
})

it('exits 0 on warnings, and gives each a fix', async () => {
  const config = {limts: {}, qualityGates: ['echo 3 tests failed; false'], agents: {plan: {agent: 'codex'}}}
  const project = plannedProject(['a'], config).write('../bin/caffeinate', '#!/bin/sh\necho denied >&2; exit 1')
  expect(await doctor(project)).toMatchObject({
    exitCode: 0,
    warnings: [
      finding('config', /limts.*limits/),
      finding('agent', /For planning: Codex is not installed/, /npm install/),
      finding('gates', /3 tests failed/),
      finding('awake', /denied/),
    ],
  })
})

it('names what the gates leave behind', async () => {
  const report = await doctor(plannedProject(['a'], {qualityGates: ['touch coverage.txt']}))
  expect(report.warnings).toMatchObject([finding('gates', /coverage\.txt/, /\.gitignore/)])
})

it('shows where each setting comes from, and no secret', async () => {
  const telegram = await TelegramMock.start()
  const customAgents = {mine: {command: 'true', env: {KEY: 'sk-private'}}}
  const project = plannedProject(['a'], {limits: {timeout: '5m', noProgress: 9}, agents: {build: {agent: 'claude'}}})
    .write('../home/.config/ralph-wiggum/config.json', {customAgents, agents: {build: {agent: 'pi', args: ['-x']}}})
    .write(localConfig, {limits: {noProgress: 2}, qualityGates: [`cat ${localConfig}; false`], ...telegram.config()})
  const report = await doctor(project, '', {env: {RALPH_TELEGRAM_CHAT_ID: '4242'}})
  const settings = Object.fromEntries(report.settings.map(({key, value, source}) => [key, [value, source]]))
  expect(settings).toMatchObject({
    'limits.timeout': ['5m', configFile],
    'limits.noProgress': [2, localConfig],
    'limits.attemptsPerTask': [3, 'default'],
    'agents.build.args': [[], 'default'],
    'customAgents.mine.command': ['true', expect.stringContaining('.config/ralph-wiggum/config.json')],
    'notifications.telegram.chatId': ['4242', 'environment'],
    'notifications.telegram.botToken': ['[redacted]', localConfig],
  })
  expect(report.all).toContain('@shop_bot knows chat 4242')
  expect(report.all).not.toMatch(new RegExp(`${botToken}|sk-private`))
  expect(telegram.messages).toEqual([])
})

it.each([
  [{chatId: '1'}, /chat not found/],
  [{botToken: '1:wrong'}, /does not know this bot token/],
  [{chatId: undefined}, /no chat id/],
])('warns of Telegram with %o', async (change, message) => {
  const project = plannedProject().write(localConfig, (await TelegramMock.start()).config(change))
  expect(await doctor(project)).toMatchObject({exitCode: 0, warnings: [finding('telegram', message, /notify setup/)]})
})

it('runs no gate in the tree of a live run, or of a crashed one', async () => {
  const project = plannedProject(['a'], {qualityGates: ['echo ran >> ../gate-runs']}).script({
    a: {sh: `echo oops > ${planFile}; touch half ../working; while test -e ../working; do sleep 0.05; done`},
  })
  const build = project.cli('build')
  await project.waitFor('../working')
  const live = await doctor(project)
  expect(live).toMatchObject({exitCode: 0, warnings: [finding('run', new RegExp(`pid ${build.pid}`))]})
  expect(live.skipped.map(({check}) => check)).toEqual(['commit', 'gates', 'tree', 'telegram'])

  build.kill('SIGKILL')
  await build
  project.sh('rm ../working')
  expect(await doctor(project)).toMatchObject({exitCode: 0, warnings: [finding('run', /did not end properly/)]})
  expect(project.read('../gate-runs')).toBe('ran\n')
})

it('Ctrl+C ends the gate under way', async () => {
  const project = plannedProject(['a'], {qualityGates: ['echo $$ > ../pid; touch ../working; sleep 300']})
  const running = project.cli('doctor')
  await project.waitFor('../working')
  running.kill('SIGINT')
  expect((await running).exitCode).toBe(130)
  expect(platform.processes.identify(Number(project.read('../pid')))).toBeUndefined()
})

it('--deep asks each agent and model once, in an empty folder that it removes', async () => {
  const project = plannedProject(['a'], {agents: {build: {agent: 'claude', fallback: ['claude:haiku']}}})
  project.script({'*': {sh: 'ls -A >> "$STAND_IN/seen"; touch litter', say: 'Hello.'}})
  const report = await doctor(project, ' --deep')
  expect(report).toMatchObject({exitCode: 0, warnings: []})
  expect(project.calls().map(({args}) => args.includes('haiku'))).toEqual([false, true])
  expect(project.read('../seen') + project.sh('git status --porcelain --ignored; ls -A ../tmp')).toBe('')
})

it('--deep takes a missing login for an error, unless another agent can take over', async () => {
  const project = plannedProject().script({'*': loggedOut})
  const notLoggedIn = finding('agent', /not logged in/, /Log in with/)
  expect(await doctor(project, ' --deep')).toMatchObject({exitCode: 2, errors: [notLoggedIn]})

  const customAgents = {spare: {command: 'echo', args: ['hello']}}
  project.write(configFile, {
    qualityGates: ['true'],
    customAgents,
    agents: {build: {agent: 'claude', fallback: ['spare']}},
  })
  expect(await doctor(project, ' --deep')).toMatchObject({exitCode: 0, warnings: [notLoggedIn]})
})
