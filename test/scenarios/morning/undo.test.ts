import {describe, expect, it} from 'vitest'
import {jsonLines, planFile, plannedProject, type Scratch} from '../../support/scratch'

async function built(tasks: (string | object)[] = ['a', 'b'], config = {}, turns = {}, command = 'build') {
  const project = plannedProject(tasks, config).script(turns)
  const {exitCode, all} = await project.cli(command)
  expect(exitCode, all).toBe(0)
  return project
}

function everything(project: Scratch) {
  return [
    project.git('for-each-ref'),
    project.git('status', '--porcelain'),
    project.git('diff'),
    project.read(planFile),
  ]
}

async function refusal(project: Scratch, command: string | string[]) {
  const before = everything(project)
  const {exitCode, stderr} = await project.cli(command)
  expect(exitCode, stderr).toBe(2)
  expect(everything(project)).toEqual(before)
  return stderr
}

describe('task undo', () => {
  it('takes a task back in a new commit after a rebase, and leaves the last run as it was', async () => {
    const project = await built()
    const {run} = await project.status()
    project.sh('GIT_COMMITTER_NAME=Other git rebase -q --force-rebase --root')
    const tip = project.git('rev-parse', 'HEAD')

    const {stdout, all} = await project.cli('task undo a --json')
    expect(JSON.parse(stdout), all).toMatchObject({taskId: 'a', commit: project.git('rev-parse', 'HEAD')})
    expect(project.git('rev-parse', 'HEAD^')).toBe(tip)
    expect(project.git('log', '-1', '--format=%B')).toMatch(/^revert: undo "Build a"\n.*\nRalph-Undo: a\n/s)
    expect([project.has('a.txt'), project.has('b.txt')]).toEqual([false, true])
    expect(project.tasks().a).toMatchObject({status: 'skipped', timesUndone: 1})
    expect(project.git('status', '--porcelain')).toBe('')
    expect((await project.status()).run).toEqual(run)
    expect(await refusal(project, 'task undo a')).toContain('a is already undone')
  })

  it('names the dependant, the conflict, the red gate or the edit in the way, and changes nothing', async () => {
    const project = await built(['a', 'b', 'c', {id: 'd', dependsOn: ['a']}], {
      qualityGates: ['test -e c.txt || test ! -e d.txt'],
    })
    project.write('b.txt', 'changed since\n').commit('edit b')
    await project.cli('task add Later')
    expect(await refusal(project, 'task undo a')).toContain('depends on it: d')
    expect(await refusal(project, 'task undo b')).toContain('conflicts with later changes to b.txt')
    expect(await refusal(project, 'task undo c')).toContain('The gate `test -e c.txt')
    project.write('README.md', 'mine\n')
    expect(await refusal(project, 'task undo d')).toContain('README.md')
    project.git('checkout', 'README.md')
    project.write('.git/hooks/pre-commit', '#!/bin/sh\ntest -e d.txt\n', 0o755)
    expect(await refusal(project, ['task', 'redo', 'd', 'Again', '--fresh'])).toContain('git hook')
  })

  it('commits on the branch of a --worktree run, with a plan that git ignores', async () => {
    const project = plannedProject()
    project.sh('git rm -rq --cached .ralph-wiggum && echo .ralph-wiggum/ >> .git/info/exclude && git commit -qm local')
    await project.cli('build --worktree')
    project.write('README.md', 'mine\n')
    const {all} = await project.cli('task undo a')
    expect(all).toMatch(/Undid a in \w+ on ralph\/work\/main/)
    expect(project.git('ls-tree', '--name-only', 'ralph/work/main')).toBe('README.md\nb.txt')
    expect(project.statuses()).toEqual(['skipped', 'completed'])
    expect(project.git('status', '--porcelain')).toBe(' M README.md')
  })

  it('leaves the task landed when it is killed just before its commit', async () => {
    const project = await built(['a'])
    project.write('.git/hooks/pre-commit', '#!/bin/sh\nrm "$0"; touch ../in-hook; exec sleep 60\n', 0o755)
    const undo = project.cli('task undo a')
    await project.waitFor('../in-hook')
    undo.kill('SIGKILL')
    await undo
    expect((await project.cli('task skip a')).stdout).toBe('a is already completed.')
    expect(project.tasks().a).toMatchObject({status: 'completed'})
    expect(project.tasks().a.timesUndone).toBeUndefined()
    expect(project.has('a.txt')).toBe(true)
    expect(project.git('status', '--porcelain')).toBe('')
  })

  it.each(['build', 'build --parallel 2'])('is carried out between the tasks of `%s`', async (command) => {
    const waits = 'touch $STAND_IN/began; until test -e $STAND_IN/go; do sleep 0.1; done; touch b.txt'
    const project = plannedProject(['a', 'b', 'c']).script({b: {sh: waits}})
    const build = project.cli(`${command} --json`)
    await project.waitFor('../began')
    expect((await project.cli('task undo b')).stderr).toContain('b is being built')
    expect((await project.cli('task undo a')).stdout).toContain('a is to be undone')
    project.write('../go', '')
    expect(jsonLines((await build).stdout)).toContainEqual(
      expect.objectContaining({urgent: true, text: expect.stringContaining('Undid a')}),
    )
    expect(project.log().slice(2)).toEqual(['feat: build b', 'revert: undo "Build a"', 'feat: build c'])
    expect(project.statuses()).toEqual(['skipped', 'completed', 'completed'])
  })

  it('takes a task back after its dependant, when both are asked for during a run', async () => {
    const waits = 'touch $STAND_IN/began; until test -e $STAND_IN/go; do sleep 0.1; done; touch c.txt'
    const project = plannedProject(['a', {id: 'b', dependsOn: ['a']}, 'c']).script({c: {sh: waits}})
    const build = project.cli('build')
    await project.waitFor('../began')
    expect((await project.cli('task undo a')).stderr).toContain('depends on it: b')
    await project.cli('task undo b')
    expect((await project.cli('task undo a')).all).toContain('a is to be undone')
    project.write('../go', '')
    await build
    expect(project.log().slice(-2)).toEqual(['revert: undo "Build b"', 'revert: undo "Build a"'])
    expect(project.statuses()).toEqual(['skipped', 'skipped', 'completed'])
  })

  it('says how to give feedback that starts with a dash', async () => {
    const project = await built(['a'])
    expect(await refusal(project, ['task', 'redo', 'a', '- Use cents'])).toContain('Put -- before a text')
    await project.cli(['task', 'redo', 'a', '--', '- Use cents'])
    expect(project.tasks()['a-redo-1'].description).toBe('- Use cents')
  })
})

describe('with old failures', () => {
  const failing = (name: string) =>
    `echo "src/${name}.ts(1,1): error TS2322: Type 'string' is not assignable to type 'number'."`
  const gate = `${failing('old')}; test -e b.txt -a ! -e a.txt -o -e bad && ${failing('new')}; exit 2`

  it('an undo and a landing may keep them, and add none', async () => {
    const project = plannedProject(['a', 'b', 'c'], {redGates: 'ratchet', qualityGates: ['tsc']})
    project.write('../bin/tsc', `#!/bin/sh\n${gate}\n`, 0o755)
    await project.cli('build --max-iterations 2')
    expect(await refusal(project, 'task undo a')).toContain('1 new failure')
    expect((await project.cli('task undo b')).all).toContain('Undid b')
    project.write('bad', '')
    expect(await refusal(project, 'task land c')).toContain('1 new failure')
    project.sh('mv bad good')
    expect((await project.cli('task land c')).all).toContain('Landed c')
  })
})

describe('task redo', () => {
  it('reaches the branch of a --worktree run, and so does the undo of its follow-up', async () => {
    const project = await built(['a'], {}, {}, 'build --worktree')
    expect((await project.cli(['task', 'redo', 'a', 'Round it'])).all).toContain('build --worktree')
    await project.cli('build --worktree')
    expect(project.calls()[1].prompt).toMatch(/Round it.*git show \w{40}/s)
    expect((await project.cli('task undo a-redo-1')).all).toContain('Undid a-redo-1')
    expect(project.git('ls-tree', '--name-only', 'ralph/work/main')).toBe('.ralph-wiggum\nREADME.md\na.txt')
  })

  it('puts a follow-up first, which an undo takes back with the task', async () => {
    const task = {id: 'a', acceptanceCriteria: ['Totals add up']}
    const project = await built([task, 'b'], {}, {'a-redo-1': {sh: 'echo rounded >> a.txt'}}, 'build --once')
    const commit = project.git('rev-parse', 'HEAD')
    const {stdout} = await project.cli(['task', 'redo', 'a', 'Round each line', '--json'])
    expect(JSON.parse(stdout).taskId).toBe('a-redo-1')
    await project.cli('build')
    const [, followUp, next] = project.calls()
    for (const part of ['# Task a-redo-1', 'Round each line', 'Totals add up', `git show ${commit}`])
      expect(followUp.prompt).toContain(part)
    expect(next.prompt).toContain('Round each line')

    await project.cli('task undo a')
    expect(project.has('a.txt')).toBe(false)
    expect(project.statuses()).toEqual(['skipped', 'completed', 'skipped'])
    expect(project.tasks().a).toMatchObject({timesRedone: 1, timesUndone: 1})
  })

  it('with --fresh undoes the task and builds it anew, and only the new commit is left to undo', async () => {
    const project = await built(['a'], {}, {a: [{sh: 'touch old.txt'}, {sh: 'touch new.txt'}]})
    await project.cli(['task', 'redo', 'a', 'Start over', '--fresh'])
    expect([project.has('old.txt'), project.statuses()]).toEqual([false, ['pending']])
    await project.cli('build')
    expect(project.calls()[1].prompt).toContain('Start over')
    const commit = project.git('rev-parse', '--short=7', 'HEAD')
    expect((await project.cli('task retry a')).stdout).toContain('task undo a')
    await project.cli('task undo a')
    expect(project.git('log', '-1', '--format=%b')).toContain(`This takes back ${commit}.`)
    expect(project.has('new.txt')).toBe(false)
  })
})
