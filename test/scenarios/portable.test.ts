import {fileURLToPath} from 'node:url'
import {expect, it} from 'vitest'
import {platform} from '../../src/system/platform/current'
import {bystander} from '../support/bystander'
import {heldClock} from '../support/held-clock'
import {planFile, plannedProject, Scratch} from '../support/scratch'

// On Windows each look at the process table starts PowerShell.

const family = fileURLToPath(new URL('../support/family.js', import.meta.url))
const writes = (path, text = 'work') => ({node: `fs.writeFileSync(${JSON.stringify(path)}, ${JSON.stringify(text)})`})
const breeds = {
  node: `fs.writeFileSync('half.txt', 'half'); child_process.spawnSync(process.execPath, ${JSON.stringify([family, '../family'])})`,
}
const subjects = (project) => project.git('log', '--reverse', '--format=%s').split('\n')

async function familyOf(project, file = '../family') {
  await expect.poll(() => project.has(file)).toBe(true)
  const pids = project.read(file).split(' ').map(Number)
  expect(pids).toHaveLength(3)
  return pids
}

it('goes from init through plan to commits that passed the gate', async () => {
  const project = new Scratch().gitInit().write('README.md', '# Shop\n').commit()
  const gate = `node -e "process.exitCode = Number(fs.readFileSync('README.md', 'utf8') === 'broken')" && git --version`
  const init = await project.cli(['init', '--yes', '--agent', 'claude', '--gate', gate])
  expect(init.exitCode, init.all).toBe(0)

  const tasks = ['a', 'b'].map((id) => ({id, description: `Build ${id}`}))
  project.write('.ralph-wiggum/specs/cart/spec.md', '# Cart\r\n').script({
    cart: writes(planFile, JSON.stringify({specs: [{id: 'cart', tasks}]})),
    a: [writes('README.md', 'broken'), writes('README.md', 'mended')],
    b: writes('b ü.txt'),
  })
  const plan = await project.cli('plan')
  expect(plan.exitCode, plan.all).toBe(0)
  expect(JSON.parse(project.read(planFile)).specs[0].file).toBe('specs/cart/spec.md')

  const build = await project.cli('build')
  expect(build.exitCode, build.all).toBe(0)
  expect(project.calls().map(({task}) => task)).toEqual(['cart', 'a', 'a', 'b'])
  expect(project.calls()[1].prompt).toContain('.ralph-wiggum/specs/cart/spec.md')
  expect(subjects(project).slice(-2)).toEqual(['feat: build a', 'feat: build b'])
  expect(project.git('show', 'HEAD:README.md', 'HEAD:b ü.txt')).toBe('mendedwork')
  expect(project.git('status', '--porcelain')).toBe('')
})

it('ends the whole tree of a gate that times out, and nothing else', async () => {
  const other = bystander()
  const gate = `node "${family}" ../hanging`
  const project = plannedProject(['a'], {qualityGates: [gate], limits: {gateTimeout: '1s'}})
  const build = await project.script({a: {say: '<TASK_BLOCKED reason="no">'}}).cli('build', heldClock)
  expect(build.all).toContain('timed out')
  expect((await familyOf(project, '../hanging')).map(platform.processes.identify)).toEqual([
    undefined,
    undefined,
    undefined,
  ])
  expect(platform.processes.isAlive(other)).toBe(true)
})

it('holds the lock until it is stopped, which ends the tree of the agent and parks its work', async () => {
  const other = bystander()
  const project = plannedProject(['a'], {qualityGates: []}).script({a: [breeds, writes('rest.txt')]})
  const first = project.cli('build')
  const pids = await familyOf(project)
  expect(await project.cli('build')).toMatchObject({exitCode: 2, stderr: expect.stringContaining(`pid ${first.pid}`)})
  expect((await project.status()).run).toMatchObject({state: 'running', pid: first.pid})

  expect((await project.cli('stop')).exitCode).toBe(0)
  expect((await first).exitCode).toBe(130)
  expect(pids.map(platform.processes.identify)).toEqual([undefined, undefined, undefined])
  expect(platform.processes.isAlive(other)).toBe(true)
  expect(project.git('show', 'ralph/parked/a:half.txt')).toBe('half')

  expect((await project.cli('build')).exitCode).toBe(0)
  expect(project.git('show', 'HEAD:half.txt', 'HEAD:rest.txt')).toBe('halfwork')
})

it('takes the lock from a run that was killed, and ends its agent', async () => {
  const project = plannedProject(['a'], {qualityGates: []})
  const first = project.script({a: [{...writes('half.txt'), say: null, hang: true}, writes('rest.txt')]}).cli('build')
  await expect.poll(() => project.has('half.txt') && project.read('half.txt')).toBe('work')
  const agent = platform.processes.identify(project.calls()[0].pid)
  first.kill('SIGKILL')
  await first
  expect((await project.status()).run.state).toBe('crashed')

  const second = await project.cli('build')
  expect(second.exitCode, second.all).toBe(0)
  expect(platform.processes.isAlive(agent)).toBe(false)
  expect(project.git('show', 'HEAD:half.txt', 'HEAD:rest.txt')).toBe('workwork')
})
