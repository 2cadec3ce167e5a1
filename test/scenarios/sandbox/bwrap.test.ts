import {once} from 'node:events'
import {readdirSync, readFileSync} from 'node:fs'
import {createServer} from 'node:net'
import {join} from 'node:path'
import {beforeEach, expect, it, onTestFinished} from 'vitest'
import {needBwrap} from '../../support/bwrap'
import {configFile, jsonLines, planFile, plannedProject, type Scratch} from '../../support/scratch'

beforeEach(needBwrap)

/** The stand-in keeps its script and its record in the one folder outside the tree that it may write. */
function confined(tasks: (string | object)[], turns: object, {sandbox = {}, ...config} = {}) {
  const project = plannedProject(tasks, {sandbox: {kind: 'bwrap', allowWrite: ['~/open'], ...sandbox}, ...config})
  project.env.STAND_IN = join(project.env.HOME, 'open')
  return project.write('../home/open/script.json', turns)
}

const record = (project: Scratch, name: string) => project.read(`../home/open/${name}`).trim().split('\n')
/** Notes who ran, and whether it could write outside. */
const probe = (who: string) =>
  `if touch "$HOME/escaped" 2>/dev/null; then echo "${who} free"; else echo "${who} confined"; fi >> "$STAND_IN/ran"`
const hook = (project: Scratch, name: string, body = '') =>
  project.write(`.git/hooks/${name}`, `#!/bin/sh\nset -e\n${probe(name)}\n${body}\n`, 0o755)

it('confines the gates and the hooks of an undo and of a landing by hand', async () => {
  const project = confined(['a', 'b'], {}, {qualityGates: [probe('gate')]})
  await project.cli('build --once')
  hook(project, 'pre-commit')
  project.write('../home/open/ran', '')
  expect((await project.cli('task undo a')).all).toContain('Undid a')
  project.write('b.txt', 'mine\n')
  expect((await project.cli('task land b')).all).toContain('Landed b')
  expect(new Set(record(project, 'ran'))).toEqual(new Set(['gate confined', 'pre-commit confined']))
})

it('lets the agent write its tree, temp, caches and state, and keeps the rest from it', async () => {
  const allowed = [
    'echo work > a.txt',
    'echo x > "$(mktemp)"',
    'echo x > ~/.npm/entry',
    'echo x > ~/.claude/history',
    'echo x > "$RALPH_ARTIFACTS_DIR/note.txt" && ln -s ~/.ssh/key "$RALPH_ARTIFACTS_DIR/link"',
    'git status && git log',
  ]
  const refused = [
    'echo x > ~/.bashrc',
    'echo x > ~/.claude/settings.json',
    'echo x > ~/.claude/hooks/new',
    'echo x > .git/hooks/pre-commit',
    'echo x > .git/commondir',
    'git config core.fsmonitor x',
    'mv .git moved',
    'mv libs moved',
    'echo x > libs/part/.git',
    `echo x > ${configFile}`,
    'ln -s ~/.bashrc .ralph-wiggum/logs/link',
    'cat ~/.ssh/key',
    'cat ~/.aws/credentials',
    'cat ~/diary/page',
    'grep -rs "12345:SECRE[T]" .ralph-wiggum .git ~/.config | grep .',
    'node -e \'net.connect(process.env.HOME + "/agent.sock").on("connect", () => process.exit(0))\'',
  ]
  const tries = [...allowed, ...refused].map((line, n) => `(${line}) >/dev/null 2>&1 && echo ${n} >> "$STAND_IN/did"`)
  const token = {notifications: {telegram: {enabled: false, botToken: '12345:SECRET'}}}
  const project = confined(['a'], {a: {sh: tries.join('\n')}}, {sandbox: {hide: ['~/diary']}})
    .write('.ralph-wiggum/config.local.json', token)
    .write('../home/.config/ralph-wiggum/config.json', token)
  for (const file of ['.ssh/key', '.aws/credentials', 'diary/page']) project.write(`../home/${file}`, 'made up')
  project.sh('git init -q libs/part && git -C libs/part -c user.name=T -c user.email=t@t commit -q --allow-empty -m x')
  project.sh('git add libs/part 2>/dev/null && git commit -qm part')
  const SSH_AUTH_SOCK = join(project.env.HOME, 'agent.sock')
  const server = createServer((socket) => socket.destroy()).listen(SSH_AUTH_SOCK)
  onTestFinished(() => void server.close())
  await once(server, 'listening')

  const {exitCode, all} = await project.cli('build', {env: {SSH_AUTH_SOCK}})
  expect(exitCode, all).toBe(0)
  expect(all).toContain('run in the sandbox bwrap')
  expect(record(project, 'did').map((n) => [...allowed, ...refused][n])).toEqual(allowed)
  expect(project.sh('git show HEAD:a.txt')).toBe('work')
  expect(project.sh('ls .ralph-wiggum/logs/*/*.artifacts')).toBe('note.txt')
  expect(readdirSync(project.env.TMPDIR)).toEqual([])
})

it('confines set-up, gates and every hook of a parallel run, which still signs and pushes', async () => {
  const tasks = ['a', 'b'].map((id) => ({id, dependsOn: []}))
  const work = `${probe('agent')}; echo x > .git; echo work > "$RALPH_TASK_ID.txt"`
  const config = {qualityGates: [probe('gate')], worktree: {setup: probe('setup')}}
  const project = confined(tasks, {'*': {sh: work}}, config)
  project.write(
    '../home/.ssh/sign',
    '#!/bin/sh\ncat >/dev/null; echo "\n[GNUPG:] SIG_CREATED " >&2; echo signed\n',
    0o755,
  )
  project.sh('git config commit.gpgsign true && git config gpg.program ~/.ssh/sign')
  project.sh('git init -q --bare ../remote && git remote add origin ../remote')
  // What lint-staged does: stash, rewrite, stage.
  const format = 'for f in $(git diff --cached --name-only -- "*.txt"); do echo tidy >> $f; git add $f; done'
  const stash = 's=$(git stash create); [ -z "$s" ] || { git stash store $s; git stash drop; }'
  hook(project, 'pre-commit', `${stash}\n${format}\necho .. > "$(git rev-parse --git-dir)/commondir"`)
  hook(project, 'commit-msg', 'echo "Checked: yes" >> "$1"')
  hook(project, 'post-commit')
  hook(project, 'pre-push', 'grep -q refs/heads/night')

  const {exitCode, all} = await project.cli('build --parallel 2 --worktree --branch night --push')
  expect(exitCode, all).toBe(0)
  const who = ['agent', 'commit-msg', 'gate', 'post-commit', 'pre-commit', 'pre-push', 'setup']
  expect([...new Set(record(project, 'ran'))].sort()).toEqual(who.map((name) => `${name} confined`))
  expect(project.sh('git -C ../remote show night:a.txt night:b.txt')).toBe('work\ntidy\nwork\ntidy')
  expect(project.sh('git cat-file commit night')).toMatch(/gpgsig signed.*Checked: yes/s)
  expect(project.sh('find .git -name commondir')).toBe('')
})

it('fails the try, and not the run, for a red gate, a refusing hook or a nested repository', async () => {
  const nest = 'git init -q README.md && git -C README.md -c user.name=T -c user.email=t@t commit -q --allow-empty -m x'
  const turns = ['touch broken', 'mv broken ugly', `rm ugly README.md; ${nest}`, 'rm -rf README.md'].map((sh) => ({sh}))
  const config = {limits: {attemptsPerTask: 4}, qualityGates: ['trap \'trap "" TERM; kill 0\' EXIT; test ! -e broken']}
  const project = hook(confined(['a'], {a: turns}, config), 'pre-commit', 'test ! -e ugly')
  const {exitCode, stdout, all} = await project.cli('build --json')
  expect(exitCode, all).toBe(0)
  const ends = jsonLines(stdout).filter(({type}) => type === 'attempt-ended')
  expect(ends.map(({cause, outcome}) => cause ?? outcome)).toEqual(['gate', 'hook', 'tree', 'verified'])
})

it.for(['below the root', 'outside git'])(
  'plans and builds %s, and follows no link that is handed in',
  async (where) => {
    const plan = {
      specs: [{id: 'cart', file: 'specs/cart.md', name: 'Cart', tasks: [{id: 'a', description: 'Build a'}]}],
    }
    const project = confined([], {
      cart: [
        {sh: `ln -sf ~/.ssh/key ${planFile}`},
        {sh: `${probe('planner')}; echo '${JSON.stringify(plan)}' > ${planFile}`},
      ],
      a: {sh: `echo work > a.txt; mv ../shop ../moved; echo x > ${configFile}; git init -q .`},
    }).write('../home/.ssh/key', 'made-up key')
    project.sh(`mkdir shop && rm ${planFile} && mv .ralph-wiggum shop`)
    project.commit()
    if (where === 'outside git') project.sh('rm -rf .git')
    for (const command of ['plan', 'build']) {
      const {exitCode, all} = await project.cli(command, {cwd: join(project.dir, 'shop')})
      expect(exitCode, all).toBe(0)
      expect(all).not.toContain('Undid an edit to config.json')
    }
    expect(record(project, 'ran')).toEqual(['planner confined'])
    expect(project.sh('ls -A shop')).toBe('.ralph-wiggum\na.txt')
    expect(project.sh('grep -rl "made-up key" . || true')).toBe('')
  },
)

it.for(['SIGTERM', 'SIGKILL'] as const)('leaves no process behind after %s', async (signal) => {
  const project = confined(['a'], {a: {sh: 'setsid sleep 600 >/dev/null 2>&1 & touch started', say: null, hang: true}})
  const read = (pid: string) => {
    try {
      return readFileSync(`/proc/${pid}/environ`, 'utf8')
    } catch {
      return ''
    }
  }
  const alive = () => readdirSync('/proc').filter((pid) => read(pid).includes(`STAND_IN=${project.env.STAND_IN}\0`))
  const build = project.cli('build')
  await project.waitFor('started')
  expect(alive().length).toBeGreaterThan(3)
  build.kill(signal)
  await build
  await expect.poll(alive).toEqual([])
})

it('is used by loop and by doctor', async () => {
  const project = confined(['a'], {'*': {sh: `${probe('agent')}; date > a.txt`}}, {qualityGates: [probe('gate')]})
  const doctor = await project.cli('doctor --deep')
  expect(doctor.exitCode, doctor.all).toBe(0)
  expect(record(project, 'ran')).toEqual(['agent confined', 'gate confined'])

  project.sh('git rm -rq .ralph-wiggum && git commit -qm bare')
  project.write('../home/.config/ralph-wiggum/config.json', {sandbox: {allowWrite: ['~/open']}})
  const loop = await project.cli(['loop', 'Write a.txt', '--sandbox', 'bwrap', '--no-commit'])
  expect(loop.exitCode, loop.all).toBe(0)
  expect(record(project, 'ran').slice(2)).toEqual(['agent confined'])
})
