import {describe, expect, inject, it} from 'vitest'
import {jsonLines, plannedProject} from '../../support/scratch'

const held = {sh: 'touch "$RALPH_TASK_ID" ../working; until test -e ../go; do sleep 0.05; done'}
const asks = {sh: 'touch half', say: '<TASK_QUESTION>Postgres or SQLite?</TASK_QUESTION>'}
const state = (project, wanted) => expect.poll(async () => (await project.status()).run?.state).toBe(wanted)
const order = (project) => project.calls().map(({task}) => task)

async function during(project, command = 'build') {
  const build = project.cli(command)
  await project.waitFor('../working')
  return {build}
}

describe('a hint', () => {
  it('reaches the next attempt once, or with a task every attempt at its spec', async () => {
    const project = plannedProject().script({b: [{say: 'no'}, {sh: 'touch b'}]})
    await project.cli(['hint', 'Use {{x}} and $(y)'])
    await project.cli('hint --task b only for b')
    expect((await project.cli('hint --list')).stdout).toBe('next attempt: Use {{x}} and $(y)\nb: only for b')
    await project.cli('build')
    const seen = project
      .calls()
      .map(({prompt}) => [prompt.includes('Use {{x}} and $(y)'), prompt.includes('only for b')])
    expect(seen).toEqual([
      [true, true],
      [false, true],
      [false, true],
    ])
    expect((await project.cli('hint --list --json')).stdout).toBe('[]')
  })

  it('outlasts an attempt that never reached the model, until it is cleared', async () => {
    const project = plannedProject().script({a: {say: null, exit: 1, stderr: 'Not logged in'}})
    await project.cli('hint keep')
    await project.cli('build')
    expect((await project.cli('hint --clear')).stdout).toBe('Cleared 1 hint.')
  })
})

it('during a run, hints, new tasks and skips take effect without stopping it', async () => {
  const project = plannedProject(['a', 'b', 'c']).script({a: held})
  const {build} = await during(project)
  await project.cli('hint mind this')
  expect(JSON.parse((await project.cli('task add Urgent thing --first --criteria works --json')).stdout).taskId).toBe(
    'added-1',
  )
  await project.cli('task skip b')
  expect(await project.cli('task skip z')).toMatchObject({exitCode: 2, stderr: expect.stringContaining('no task "z"')})
  project.write('../go', '')
  expect(await build).toMatchObject({exitCode: 0, stderr: ''})
  expect(order(project)).toEqual(['a', 'added-1', 'c'])
  expect(project.calls()[1].prompt).toMatch(/Urgent thing[\s\S]*- works[\s\S]*mind this/)
})

it('skipping the task under way ends its attempt, parks its work and goes on', async () => {
  const project = plannedProject().script({a: held})
  const {build} = await during(project)
  await project.cli('task skip a')
  expect((await build).exitCode).toBe(0)
  expect(project.statuses()).toEqual(['skipped', 'completed'])
  expect(project.sh('git ls-tree --name-only refs/ralph/skipped/a a')).toBe('a')
})

it('between runs, tasks are shown, retried, ticked and removed', async () => {
  const project = plannedProject(['a', {id: 'b', dependsOn: ['a']}, 'c']).script({a: {sh: 'touch broken'}})
  await project.cli('build')
  const failed = JSON.parse((await project.cli('task show a --json')).stdout)
  expect(failed).toMatchObject({status: 'failed', costUsd: 0.75, parkedBranch: 'ralph/parked/a'})
  expect(failed.tries.map(({outcome}) => outcome)).toEqual(['gate', 'gate', 'gate'])
  expect((await project.cli('task show c')).stdout).toContain(project.sh('git rev-parse --short=10 HEAD'))
  expect((await project.cli('task remove a')).stderr).toContain('b would be left depending on a')
  await Promise.all(
    ['task retry c', 'task done a', 'task remove b', 'task add One more --spec cart'].map((command) =>
      project.cli(command),
    ),
  )
  const listed = JSON.parse((await project.cli('task list --json')).stdout)
  expect(listed.map(({id, status}) => `${id} ${status}`)).toEqual(['a completed', 'c pending', 'cart-1 pending'])
})

it('an edit after a crash survives the recovery', async () => {
  const project = plannedProject().script({a: held})
  const {build} = await during(project)
  build.kill('SIGKILL')
  await build
  await project.cli('task done a')
  expect((await project.cli('build')).exitCode).toBe(0)
  expect(order(project)).toEqual(['a', 'b'])
})

it('an agent cannot tick a task through our own command', async () => {
  const project = plannedProject().script({a: {sh: `node '${inject('bin')}' task done b; touch a`}})
  await project.cli('build')
  expect(order(project)).toEqual(['a', 'b'])
})

it('STEERING.md becomes a task that goes first, five times at most', async () => {
  const project = plannedProject(['a']).write('.ralph-wiggum/STEERING.md', '\ufeffMend the build\r\n')
  project.script({'*': {sh: 'echo "After $RALPH_TASK_ID" | tee .ralph-wiggum/STEERING.md > out'}, a: {sh: 'touch a'}})
  const events = jsonLines((await project.cli('build --json')).stdout)
  expect(events.find(({type}) => type === 'task-added')).toMatchObject({text: 'Mend the build', source: 'steering'})
  expect(order(project)).toEqual(['added-1', 'added-2', 'added-3', 'added-4', 'added-5', 'a'])
  expect(project.read('.ralph-wiggum/STEERING.md')).toBe('After added-5\n')
})

it('a question parks its task, and with --wait the run stays up for the answer', async () => {
  const project = plannedProject().script({a: [asks, {sh: 'mv half whole'}]})
  const build = project.cli('build --wait')
  await state(project, 'waiting')
  expect((await project.cli('status')).stdout).toMatch(/Postgres or SQLite\?\n.*\n.*answer a/)
  await project.cli('answer a SQLite, please')
  expect((await build).exitCode).toBe(0)
  expect(order(project)).toEqual(['a', 'b', 'a'])
  expect(project.calls()[2].prompt).toMatch(/put back[\s\S]*Postgres or SQLite\?\n.*SQLite, please/)
  expect(project.has('whole')).toBe(true)
})

it('pause holds the run after the attempt, until resume', async () => {
  const project = plannedProject().script({a: held})
  const {build} = await during(project)
  await project.cli('pause')
  project.write('../go', '')
  await state(project, 'paused')
  expect(project.statuses()).toEqual(['completed', 'pending'])
  await project.cli('resume')
  expect((await build).exitCode).toBe(0)
})

it('learnings are kept once and reach later attempts, bounded, with a pointer to AGENTS.md', async () => {
  const old = Array.from({length: 500}, (_, n) => `- Old fact number ${n}`).join('\n')
  const project = plannedProject().write('AGENTS.md', '').write('.ralph-wiggum/LEARNINGS.md', old).commit()
  project.script({'*': {sh: 'touch $RALPH_TASK_ID', say: 'Done. <TASK_DONE>\n<LEARNING>Tests need TZ=UTC</LEARNING>'}})
  expect((await project.cli('build')).exitCode).toBe(0)
  expect(project.read('.ralph-wiggum/LEARNINGS.md').match(/TZ=UTC/g)).toHaveLength(1)
  const {prompt} = project.calls()[1]
  expect(prompt).toMatch(/Read AGENTS\.md[\s\S]*number 499\n- Tests need TZ=UTC/)
  expect(prompt).not.toContain('number 100\n')
})

it('only regular image files count as artifacts', async () => {
  const sh = `printf '\\211PNG' | tee ../linked.png > ../hard.png; cd "$RALPH_ARTIFACTS_DIR"; printf '\\211PNG' > real.png
    ln -s "$STAND_IN/linked.png" soft.png; ln "$STAND_IN/hard.png" hard.png; echo text > fake.png`
  const {stdout} = await plannedProject(['a']).script({a: {sh}}).cli('build --json')
  expect(jsonLines(stdout).find(({type}) => type === 'attempt-ended').artifacts).toEqual([
    expect.stringMatching(/real\.png$/),
  ])
})
