import {rmSync, statSync, utimesSync} from 'node:fs'
import {join} from 'node:path'
import {expect, test} from 'vitest'
import {configFile, planFile, plannedProject, type Scratch} from '../../support/scratch'

const record = '.git/ralph-wiggum/project/gate-pass.json'
const skipped = 'The first gates are skipped'

/** Its gate notes for which task it runs. */
function project(rest = '', config = {}): Scratch {
  const tasks = Array.from({length: 24}, (_, index) => `t${index}`)
  return plannedProject(tasks, {qualityGates: ['check'], ...config})
    .write('../bin/check', `#!/bin/sh\necho "\${RALPH_TASK_ID:-first}" >> "$STAND_IN/gates"\n${rest}\n`, 0o755)
    .write('.gitignore', 'deps/\n.env\n')
    .commit()
}

async function runsFirstGates(shop: Scratch, flags = '--once', env = {}): Promise<boolean> {
  shop.write('../gates', '')
  const {all, exitCode} = await shop.cli(`build ${flags}`, {env})
  expect(exitCode, all).toBeLessThan(2)
  const ran = shop.read('../gates').includes('first')
  expect(all.includes(skipped), all).toBe(!ran)
  return ran
}

function editRecord(shop: Scratch, changes: object): void {
  shop.write(record, {...JSON.parse(shop.read(record)), ...changes})
}

async function expectEachToCount(shop: Scratch, changes: Record<string, () => unknown>): Promise<void> {
  await runsFirstGates(shop)
  expect(await runsFirstGates(shop)).toBe(false)
  for (const [name, change] of Object.entries(changes)) {
    change()
    expect(await runsFirstGates(shop), name).toBe(true)
  }
  expect(await runsFirstGates(shop)).toBe(false)
}

test('a build that continues the last one gates only its tasks, even from another terminal', async () => {
  const shop = project('echo "$$" > left.log')
  shop.env.API_KEY = 'swordfish'
  expect(await runsFirstGates(shop)).toBe(true)
  expect(shop.read(record)).not.toContain('swordfish')
  expect(await runsFirstGates(shop, '--once', {TMUX_PANE: '%7', SHLVL: '3'})).toBe(false)
  expect(shop.read('../gates')).toBe('t1\n')
  expect(shop.git('log', '--format=%s', '--', 'left.log')).toBe('')
})

test('any change in the tree counts, whether or not git shows it', async () => {
  const shop = project().write('deps/a/b/c.js', 'one').write('deps/a/d.js', '').write('.env', 'A=1')
  shop.write('../linked/index.js', 'one').sh('ln -s ../../linked deps/linked && ln -s . deps/self')
  const deep = join(shop.dir, 'deps/a/b/c.js')
  await expectEachToCount(shop, {
    'a commit': () => shop.write('new.js', '').commit(),
    'a spec': () => shop.write('.ralph-wiggum/specs/cart.md', '# Basket\n'),
    'the plan, by hand': () => shop.write(planFile, shop.read(planFile).replace('Build t23', 'Make t23')),
    'a deep ignored file that keeps its size and date': () => {
      const {atime, mtime} = statSync(deep)
      shop.write('deps/a/b/c.js', 'two')
      utimesSync(deep, atime, mtime)
    },
    'a deleted deep file': () => shop.sh('rm deps/a/d.js'),
    'a deleted ignored file': () => shop.sh('rm .env'),
    'a file behind a link': () => shop.write('../linked/index.js', 'two'),
    'a new mark': () => shop.git('update-index', '--assume-unchanged', 'README.md'),
    'a hidden edit': () => shop.write('README.md', '# Mine\n'),
  })
}, 120_000)

test('any change in what runs the gates counts, and so does a record that is old or damaged', async () => {
  const shop = project('', {qualityGates: ['check', 'sh ../outside.sh']}).write('../outside.sh', '')
  const configure = (changes: object) => shop.write(configFile, {...JSON.parse(shop.read(configFile)), ...changes})
  await expectEachToCount(shop, {
    'a variable': () => Object.assign(shop.env, {DATABASE_URL: 'other'}),
    'the program': () => shop.sh('echo true >> ../bin/check'),
    'a script outside': () => shop.write('../outside.sh', 'true'),
    'a new program on the PATH': () => shop.write('../bin/tool', '', 0o755),
    'the time limit': () => shop.write('.ralph-wiggum/config.local.json', {limits: {gateTimeout: '5m'}}),
    'the sandbox': () =>
      shop.write('.ralph-wiggum/config.local.json', {limits: {gateTimeout: '5m'}, sandbox: {hide: ['~/x']}}),
    'the gates': () => configure({qualityGates: ['check']}),
    'two hours': () => editRecord(shop, {at: Date.now() - 2 * 3600_000}),
    'a clock that went back': () => editRecord(shop, {at: Date.now() + 3600_000}),
    'a commit that is gone': () => editRecord(shop, {commit: '1'.repeat(40)}),
    'a damaged record': () => shop.write(record, shop.read(record).slice(0, 30)),
  })
}, 120_000)

test('a file in a submodule counts', async () => {
  const shop = project()
  shop.sh('git init -q lib && git -C lib -c user.name=T -c user.email=t@example.com commit -q --allow-empty -m lib')
  shop.write('lib/.git/info/exclude', '*.o\n').commit()
  await expectEachToCount(shop, {'ignored there': () => shop.write('lib/a.o', '')})
})

test('a new worktree is the same only as another, and only with nothing in it but the commit', async () => {
  const shop = project('test ! -e "$STAND_IN/leave" || mkdir -p deps/cache')
  const inWorktree = () => runsFirstGates(shop, '--once --worktree')
  await runsFirstGates(shop)
  expect(await inWorktree()).toBe(true)
  shop.write('../leave', '')
  expect(await inWorktree()).toBe(false)
  rmSync(join(shop.root, 'leave'))
  expect(await inWorktree()).toBe(true)
  shop.write('.ralph-wiggum/config.local.json', {setup: 'true'})
  expect(await inWorktree()).toBe(true)
})

test('workers continue from workers', async () => {
  const shop = project()
  expect(await runsFirstGates(shop, '--parallel 2 --task t0')).toBe(true)
  expect(await runsFirstGates(shop, '--parallel 2 --task t1')).toBe(false)
})

test('a commit that a hook adds on top has not passed', async () => {
  const shop = project()
  const hook = '#!/bin/sh\ntest -e t0.txt -a ! -e more || exit 0\ntouch more; git add more; git commit -qm more\n'
  await shop.write('.git/hooks/post-commit', hook, 0o755).cli('build --once')
  expect(shop.log()).toContain('more')
  expect(await runsFirstGates(shop)).toBe(true)
})

test.each(['build --once', 'doctor'])('a gate that has failed in `%s` runs first again', async (command) => {
  const shop = project('test ! -e "$STAND_IN/down"', {limits: {attemptsPerTask: 1}})
  await runsFirstGates(shop)
  await shop.write('../down', '').cli(command)
  rmSync(join(shop.root, 'down'))
  expect(await runsFirstGates(shop, '--task t5')).toBe(true)
})

test('a red gate is never taken for passed', async () => {
  const shop = project('false')
  await shop.cli('build --once --allow-red-gates')
  expect(shop.tasks().t0.status).toBe('completed')
  expect((await shop.cli('build --once --allow-red-gates')).all).toContain('already red')
})

test('a gate that silently objects to what the last run wrote costs no try', async () => {
  const shop = project('test ! -e .ralph-wiggum/PROGRESS.md')
  await runsFirstGates(shop)
  const {all} = await shop.cli('build --once')
  expect(all).toContain(skipped)
  expect(all).toContain('is red only because of the files in .ralph-wiggum/')
  expect(shop.calls().map(({task}) => task)).toEqual(['t0', 't1'])
  expect(shop.tasks().t1.status).toBe('completed')
  expect(shop.has(record)).toBe(false)
})
