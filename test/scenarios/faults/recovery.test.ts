import {expect, it} from 'vitest'
import {platform} from '../../../src/system/platform/current'
import {configFile, planFile, plannedProject} from '../../support/scratch'

async function crash(project) {
  const build = project.cli('build')
  await project.waitFor('../working')
  build.kill('SIGKILL')
  await build
}

const crashing = (sh = '') =>
  plannedProject().script({
    a: [
      {sh: `${sh}\necho half > half; setsid sleep 300 & echo $! > ../orphan; touch ../working; sleep 300`},
      {sh: 'touch a'},
    ],
  })

it('after kill -9, status says crashed, and the next run ends the orphans and carries on', async () => {
  const project = crashing('git add -A; git commit -qm wip --allow-empty; touch .git/index.lock')
  await crash(project)
  expect((await project.status()).run.state).toBe('crashed')
  project.write('mine.txt', 'written since')
  const result = await project.cli('build')
  expect(result.exitCode, result.all).toBe(0)
  expect(result.stderr).toMatch(/half, mine\.txt/)
  expect([project.calls()[0].pid, Number(project.read('../orphan'))].map(platform.processes.identify)).toEqual([
    undefined,
    undefined,
  ])
  expect(project.log()).toEqual(['start', 'feat: build a', 'feat: build b'])
  expect(project.sh('git show HEAD:half HEAD:mine.txt')).toBe('half\nwritten since')
})

it.each(['pre-commit', 'post-commit'])('a kill in the %s hook lands the task exactly once', async (hook) => {
  const project = plannedProject().write(
    `.git/hooks/${hook}`,
    '#!/bin/sh\ntest -e ../working || { touch ../working; sleep 300; }',
    0o755,
  )
  await crash(project)
  expect((await project.cli('build')).exitCode).toBe(0)
  expect(project.log()).toEqual(['start', 'feat: build a', 'feat: build b'])
  expect(project.read('.ralph-wiggum/PROGRESS.md').match(/done \w/g)).toEqual(['done a', 'done b'])
  expect(project.calls()).toHaveLength(hook === 'pre-commit' ? 3 : 2)
})

it('keeps a valid edited config and plan, with our statuses', async () => {
  const project = crashing()
  await crash(project)
  project.write(configFile, {projectName: 'edited'})
  project.write(
    planFile,
    project.read(planFile).replaceAll('"pending"', '"completed"').replace('Build b', 'Build better'),
  )
  await project.cli('build')
  expect(project.log().slice(1)).toEqual(['feat: build a', 'feat: build better'])
  expect((await project.status()).project).toBe('edited')
})

it.each([`echo junk | tee ${planFile} ${configFile}`, 'rm -rf .ralph-wiggum'])(
  'restores our files after `%s` and a crash',
  async (sh) => {
    const project = crashing(sh)
    await crash(project)
    expect((await project.status()).run.state).toBe('crashed')
    expect((await project.cli('build')).exitCode).toBe(0)
    expect(project.read(configFile)).toContain('qualityGates')
  },
)

it('moves nothing while HEAD is on another branch', async () => {
  const project = crashing()
  await crash(project)
  project.sh('git switch -qc other')
  expect(await project.cli('build')).toMatchObject({exitCode: 2, stderr: expect.stringContaining('git switch main')})
  expect(project.sh('git status --porcelain; git branch --list "ralph/*"; git switch -q main')).toBe('?? half')
  expect((await project.status()).run.state).toBe('crashed')
  expect((await project.cli('build')).exitCode).toBe(0)
})

it('of three runs started at once, one runs and the others name it', async () => {
  const project = plannedProject(['a']).script({a: {sh: 'touch a; until test -e ../go; do sleep 0.05; done'}})
  const ended = []
  const builds = [1, 2, 3].map(() => project.cli('build'))
  for (const build of builds) void build.then((result) => ended.push(result))
  await expect.poll(() => ended.length).toBe(2)
  const {run} = await project.status()
  for (const result of ended)
    expect(result).toMatchObject({exitCode: 2, stderr: expect.stringContaining(`pid ${run.pid}`)})
  project.write('../go', '')
  expect((await Promise.all(builds)).map(({exitCode}) => exitCode).sort()).toEqual([0, 2, 2])
})

it('keeps our files when the agent had gone back in history before the crash', async () => {
  const project = crashing('git reset -q --hard HEAD~1').write('later', 'kept').commit('later')
  await crash(project)
  const result = await project.cli('build')
  expect(result.exitCode, result.all).toBe(0)
  expect(project.log()).toEqual(['start', 'later', 'feat: build a', 'feat: build b'])
  expect(project.sh('git show HEAD:half HEAD:later')).toBe('half\nkept')
})

it('a crash during recovery does not leave a task completed that never landed', async () => {
  const project = plannedProject().write('.git/hooks/pre-commit', '#!/bin/sh\ntouch ../working; sleep 300', 0o755)
  await crash(project)
  const git = project.sh('rm .git/hooks/pre-commit; command -v git')
  project.write('../bin/git', `#!/bin/sh\ncase "$*" in *--mixed*) kill -9 $PPID;; esac\nexec ${git} "$@"`, 0o755)
  expect((await project.cli('build')).signal).toBe('SIGKILL')
  project.sh('rm ../bin/git')
  expect((await project.status()).counts.completed).toBe(0)
  expect((await project.cli('build')).exitCode).toBe(0)
  expect(project.log()).toEqual(['start', 'feat: build a', 'feat: build b'])
})

it('a landing that is taken back loses its tamper flags', async () => {
  const project = plannedProject(['a'])
    .write('cart.test.js', "test('adds', () => { expect(1).toBe(1) })\n")
    .commit('test')
    .write('.git/hooks/pre-commit', '#!/bin/sh\ntest -e ../working || { touch ../working; sleep 300; }', 0o755)
    .script({a: [{sh: 'rm cart.test.js'}, {say: '<TASK_BLOCKED reason="stuck">'}]})
  await crash(project)
  expect(project.tasks().a.tamperFlags).toHaveLength(1)
  await project.cli('build')
  expect(project.tasks().a).not.toHaveProperty('tamperFlags')
})
