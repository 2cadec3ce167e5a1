import {describe, expect, it} from 'vitest'
import {planFile, plannedProject} from '../../support/scratch'

const commented = `{"version": 1, "specs": [{"id": "cart", "file": "specs/cart.md", "tasks": [
  // About a
  {"id": "a", "title": "Build a"}, // easy
  {"id": "b", "title": "Build b", "dependsOn": ["a"]},
  /* About c */
  {"id": "c", "title": "Build c"} // hard
]}]}
`
const built = (project) => project.calls().map(({task}) => task)
const drafts = (...tasks) => ({
  cart: {sh: `echo '${JSON.stringify({specs: [{id: 'cart', tasks}]})}' > ${planFile}`},
})
const task = (id, description = `Build ${id}`) => ({id, description})

describe('task edit and task move', () => {
  it('change what is built and when, and keep comments and layout', async () => {
    const project = plannedProject().write(planFile, commented).commit()
    const edit = await project.cli(['task', 'edit', 'b', '--title', 'Sum up', '--verify', 'test -e b.txt', '--json'])
    expect(JSON.parse(edit.stdout)).toEqual({taskId: 'b', message: 'Edited b: title, verify.'})
    expect((await project.cli('task move c --before a')).stdout).toBe('c is now built before a.')
    expect(project.read(planFile)).toMatch(
      /\[\n {2}\/\* About c \*\/\n.*"c".*, \/\/ hard\n {2}\/\/ About a\n {2}\{"id": "a", "title": "Build a"\}, \/\/ easy\n.*"b".*\}\n\]/,
    )
    await project.cli('build')
    expect(built(project)).toEqual(['c', 'a', 'b'])
    expect(project.calls()[2].prompt).toContain('test -e b.txt')
    expect((await project.cli('task edit a --title Late')).stderr).toContain('task redo a')
  })

  it('keep the text of a refused edit, and go on from it as the message says', async () => {
    const project = plannedProject(['a', {id: 'b', dependsOn: ['a']}])
    const before = project.read(planFile)
    const EDITOR = `sed -i -e 's/Build a/Long thoughts/' -e '$ a - b'`
    const refused = await project.cli('task edit a', {env: {EDITOR}})
    expect([refused.exitCode, project.read(planFile)]).toEqual([2, before])
    expect(refused.stderr).toContain('cycle: a -> b -> a')
    const [, command, file] = refused.stderr.match(/`ralph-wiggum-cli (task edit a --from (\S+))`/) ?? []
    project.write(file, project.read(file).replace('- b', ''))
    expect((await project.cli(command)).stdout).toBe('Edited a: description.')
    expect([project.tasks().a.description, project.has(file)]).toEqual(['Long thoughts', false])

    const empty = await project.cli(['task', 'edit', 'a', '--description', '', '--depends-on', 'zz'])
    expect(empty.stderr).toMatch(/"zz", which is not in the plan.*needs a description or a title/s)
    expect(project.read(empty.stderr.match(/--from (\S+)`/)[1])).toContain('- zz')
  })

  it('work during a run, restart the task under way, and refuse its agent', async () => {
    const project = plannedProject(['a', 'b', 'c']).script({
      a: [{sh: 'touch half ../begun', say: null, hang: true}, {}],
    })
    const build = project.cli('build')
    await project.waitFor('../begun')
    const {RALPH_RUN_ID, RALPH_ATTEMPT} = project.calls()[0].env
    const [agent, cycle, early, move] = await Promise.all([
      project.cli('task edit a --verify true', {env: {RALPH_RUN_ID, RALPH_ATTEMPT}}),
      project.cli('task edit a --depends-on a'),
      project.cli('task move c --before a'),
      project.cli('task move c --before b'),
    ])
    expect(agent.stderr).toContain('An agent may not edit')
    expect(cycle.stderr).toContain('cycle')
    expect(early.stderr).toContain('a is already under way')
    expect(move.exitCode).toBe(0)
    expect((await project.cli('plan --feedback Shorter')).stderr).toMatch(/stop --after-task.*plan --feedback Shorter/s)
    await project.cli('task edit a --description Otherwise')
    expect((await build).exitCode).toBe(0)
    expect(built(project)).toEqual(['a', 'a', 'c', 'b'])
    expect(project.calls()[1].prompt).toContain('Otherwise')
  })

  it('outlast a later plan', async () => {
    const project = plannedProject(['a', 'b', 'c']).script(drafts(task('a'), task('b'), task('c'), task('d')))
    await project.cli('task edit b --description Mine')
    await project.cli('task move c --before a')
    expect((await project.cli('plan --force')).all).toContain('The planner may not change')
    expect(Object.keys(project.tasks())).toEqual(['c', 'a', 'b', 'd'])
    expect(project.tasks().b.description).toBe('Mine')
  })
})

describe('plan --feedback', () => {
  it('keeps what has landed, shows what changed, and is heard by later planning', async () => {
    const project = plannedProject([{id: 'a', status: 'completed'}, 'b', 'c', 'd'])
    project.script(drafts(task('c'), task('b', 'Smaller'), task('e')))
    const {stdout} = await project.cli(['plan', '--feedback', 'Do c first', '--json'])
    const events = stdout.split('\n').map((line) => JSON.parse(line))
    expect(events.find(({type}) => type === 'spec-planned').changes).toEqual({
      added: [{taskId: 'e', title: 'Build e'}],
      removed: [{taskId: 'd', title: 'Build d'}],
      changed: [{taskId: 'b', title: 'Smaller', fields: ['description']}],
      reordered: ['c', 'b', 'e'],
      specFields: [],
    })
    expect(project.tasks().a.status).toBe('completed')
    project.script(drafts(task('c'), task('b', 'Smaller')))
    expect((await project.cli('plan --feedback Fewer')).stdout).toContain('removed    e  Build e')
    expect(project.calls()[1].prompt).toMatch(/Decided: Do c first.*revise it:\n\nFewer/s)
  })
})
