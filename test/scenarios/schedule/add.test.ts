import {readFileSync, renameSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {expect, test} from 'vitest'
import {onGitHub, withGh} from '../../support/github'
import {withStandInScheduler} from '../../support/schedulers'
import {planFile, plannedProject} from '../../support/scratch'
import {botToken} from '../../support/telegram-mock'

const shop = (options = {}, config = {}) => withStandInScheduler(plannedProject(['a'], config), options)
const listed = async (project) => JSON.parse((await project.cli('schedule list --json', {cwd: project.root})).stdout)
const add = (time = '23:30') => `schedule add ${time} --force -- --max-time 6h`

test("adding twice leaves one entry, and the user's other lines stay byte for byte", async () => {
  const project = shop()
  const table = join(project.root, 'crontab')
  const theirs = 'MAILTO=me\n\n# caf\xe9\n0 1 * * * backup 50\\%\r\n@daily last'
  writeFileSync(table, theirs, 'latin1')
  await project.cli(add())
  expect((await project.cli(add('7:05'))).stdout).toContain('It replaces the schedule for 23:30.')
  expect(readFileSync(table, 'latin1').replace(`${theirs}\n`, '')).toMatch(/^5 7 \* \* \* .* schedule run .*\n$/)
  expect(await listed(project)).toMatchObject([
    {dir: project.dir, time: '07:05', flags: ['--plan', '--worktree', '--max-time=6h'], trouble: null},
  ])

  expect(await project.cli('schedule remove')).toMatchObject({exitCode: 0})
  expect(readFileSync(table, 'latin1')).toBe(`${theirs}\n`)
  expect(await listed(project)).toEqual([])
  expect(await project.cli('schedule remove')).toMatchObject({exitCode: 2})
})

test('a crontab that cannot be read is not written, and nothing is kept', async () => {
  const project = shop()
  project.write(
    '../bin/crontab',
    '#!/bin/sh\n[ "$1" = - ] && touch "$STAND_IN/written"\necho not allowed >&2; exit 1\n',
  )
  const {exitCode, stderr} = await project.cli(add())
  expect([exitCode, project.has('../written'), await listed(project)]).toEqual([1, false, []])
  expect(stderr).toContain('`crontab -l` failed: not allowed')
})

test('a systemd timer is preferred, and takes the place of an entry in cron', async () => {
  const project = shop()
  await project.cli(add())
  const {stderr} = await withStandInScheduler(project, {systemd: true}).cli(add())
  const [{name, scheduler}] = await listed(project)
  const units = () => project.sh('ls ~/.config/systemd/user')
  expect([scheduler, units(), project.read('../crontab')]).toEqual(['systemd', `${name}.service\n${name}.timer`, ''])
  expect(stderr).toContain('loginctl enable-linger')
  await project.cli('schedule remove')
  expect(units()).toBe('')
  expect(project.read('../systemctl.log')).toMatch(/stop .*daemon-reload\n--user enable --now .*disable --now/s)
})

test('--dry-run prints the entry and the variables, with no secret, and changes nothing', async () => {
  const project = shop({}, {limits: {until: '07:00'}})
  const env = {
    ANTHROPIC_API_KEY: 'secret-1',
    DATABASE_URL: 'postgres://me:secret-2@db',
    HTTPS_PROXY: 'http://me:secret-3@proxy',
    RALPH_TELEGRAM_BOT_TOKEN: botToken,
    TELEMETRY_DSN: 'secret-4',
    DO_NOT_TRACK: '1',
    JAVA_HOME: project.bin,
    PATH: `.:${project.env.PATH}`,
  }
  const {exitCode, stdout, stderr} = await project.cli('schedule add 23:30 --dry-run', {env})
  expect(exitCode).toBe(0)
  for (const text of ['30 23 * * * ', `"PATH": "${project.env.PATH}`, '"JAVA_HOME"', '"DO_NOT_TRACK"'])
    expect(stdout).toContain(text)
  expect(stdout + stderr).not.toMatch(/secret[-_]/)
  expect(stderr).toContain('will not have ANTHROPIC_API_KEY, RALPH_TELEGRAM_BOT_TOKEN')
  expect([project.has('../crontab'), project.calls(), project.sh('ls -A ~')]).toEqual([false, [], ''])
})

test.each([
  ['24:00 -- -n 5', 'not a time of day'],
  ['23:30', 'needs a cap'],
  ['23:30 -- -n 0', 'needs a cap'],
  ['23:30 -- --max-tim 6h', 'build has no flag --max-tim. Did you mean "--max-time"'],
  ['23:30 -- --max-time 6', 'not a duration'],
  ['23:30 -- -n 5 --detach', 'Leave out --detach'],
  ['23:30 -- -n 5 --task=a', 'Leave out --task'],
  ['23:30 -- -n 5 --spec carts', 'no spec "carts"'],
  ['23:30 -- -n 5 --branch a..b', 'not a valid branch'],
  ['23:30 --force -- -n 5 --sync mian', 'no branch "mian"'],
  ['23:30 -- -n 5 --reference nowhere', 'nowhere'],
  ['23:30 -- -n 5 -- --api-key abc', 'stores no secret'],
  ['23:30 -- -n 5 --agent codex', 'nothing was scheduled'],
  ['23:30 -- -n 5 --push', 'no remote'],
])('schedule add %s is refused', async (words, message) => {
  const project = shop()
  const {exitCode, all} = await project.cli(`schedule add ${words}`)
  expect(all).toContain(message)
  expect([exitCode, project.has('../crontab')]).toEqual([2, false])
})

test("doctor runs without the shell's variables, so an agent that needs one is found out", async () => {
  const project = shop()
  const agent = `[ -n "$MY_LOGIN" ] || { echo Not logged in >&2; exit 1; }\nexec '${project.env.RALPH_CLAUDE_BINARY}' "$@"`
  project.write('../bin/agent', `#!/bin/sh\n${agent}\n`, 0o755).script({probe: {}})
  Object.assign(project.env, {MY_LOGIN: 'yes', RALPH_CLAUDE_BINARY: join(project.bin, 'agent')})
  expect(await project.cli('doctor --deep')).toMatchObject({exitCode: 0})
  const {exitCode, stdout} = await project.cli('schedule add 23:30 -- -n 5')
  expect(stdout).toContain('Not logged in')
  expect([exitCode, project.has('../crontab')]).toEqual([2, false])
})

withGh('doctor also tries the remote and gh, where the flags need them', async () => {
  const project = shop()
  await onGitHub(project)
  const {exitCode, stdout} = await project.cli('schedule add 23:30 -- -n 5 --pr --sync origin/mian')
  expect(stdout).toMatch(/✗ sync +origin has no branch mian.*✓ push .*✓ github /s)
  expect(exitCode).toBe(2)
})

test('uncommitted changes and an empty plan are no obstacle', async () => {
  const project = shop().write('README.md', 'Half done').write(planFile, {version: 1, specs: []})
  const {exitCode, all} = await project.cli('schedule add 23:30 -- -n 5')
  expect(exitCode, all).toBe(0)
})

test('the list tells of an entry that was deleted, and of a project that has moved', async () => {
  const project = shop()
  await project.cli(add())
  project.write('../crontab', `#${project.read('../crontab')}`)
  expect((await project.cli('schedule list')).stdout).toContain('Its entry in cron is gone or turned off.')
  renameSync(project.dir, `${project.dir} 2`)
  expect((await listed(project))[0].trouble).toContain(`There is no project in ${project.dir} any more.`)
  await project.cli(['schedule', 'remove', project.dir], {cwd: project.root})
  expect([await listed(project), readFileSync(join(project.root, 'crontab'), 'utf8')]).toEqual([[], ''])
})
