import {describe, expect, it} from 'vitest'
import {planFile, plannedProject, type Scratch} from '../../support/scratch'

const session = '0b0e7d0c-4c0f-4b52-9a53-3d1f6f0c2a11'
const givesUp = {
  sh: 'echo half > a.txt',
  events: [{type: 'system', subtype: 'init', session_id: session}],
  say: '<TASK_BLOCKED reason="no key">',
}
const tasks = [{id: 'a', verify: ['grep -q whole a.txt']}, 'b']

async function parked(command = 'build') {
  const project = plannedProject(tasks).script({a: givesUp})
  await project.cli(command)
  return project
}

function everything(project: Scratch) {
  return [
    project.git('for-each-ref'),
    project.git('status', '--porcelain'),
    project.read(planFile),
    project.read('a.txt'),
  ]
}

describe('task take and task land', () => {
  it('bring the work into the tree, change nothing on red, and commit it as the task on green', async () => {
    const project = await parked()
    const work = project.git('rev-parse', 'ralph/parked/a')
    const {stdout, all} = await project.cli('task take a --json')
    expect(JSON.parse(stdout), all).toMatchObject({files: ['a.txt'], sessionCommand: `claude --resume ${session}`})

    const before = everything(project)
    expect((await project.cli('task land a')).stderr).toContain('The gate `grep -q whole a.txt`')
    expect(everything(project)).toEqual(before)

    project.write('a.txt', 'whole\n')
    const mended = everything(project)
    project.write('.git/hooks/pre-commit', '#!/bin/sh\necho formatted >> a.txt; exit 1\n', 0o755)
    expect((await project.cli('task land a')).stderr).toContain('git hook')
    expect(everything(project)).toEqual(mended)

    project.sh('rm .git/hooks/pre-commit')
    expect((await project.cli('task land a')).all).toContain('Landed a')
    expect(project.git('log', '-1', '--format=%s %(trailers:key=Ralph-Task)')).toBe('feat: build a Ralph-Task: a\n')
    expect([project.git('status', '--porcelain'), project.git('branch', '--list', 'ralph/*')]).toEqual(['', ''])
    expect(project.git('for-each-ref', '--format=%(objectname)', 'refs/ralph/landed')).toBe(work)
    expect(project.statuses()).toEqual(['completed', 'completed'])
  })

  it('leave the work in the tree and the task blocked after a kill', async () => {
    const project = await parked()
    project.write('a.txt', 'whole\n')
    project.write('.git/hooks/pre-commit', '#!/bin/sh\nrm "$0"; touch ../in-hook; exec sleep 60\n', 0o755)
    const land = project.cli('task land a')
    await project.waitFor('../in-hook')
    land.kill('SIGKILL')
    await land
    expect((await project.cli('task take a')).stderr).toContain('uncommitted changes')
    expect([project.read('a.txt'), project.tasks().a.status]).toEqual(['whole\n', 'blocked'])
  })

  it('leave a conflict to the user, and land none', async () => {
    const project = await parked()
    project.write('a.txt', 'whole\n').commit()
    expect((await project.cli('task take a')).stdout).toContain('Resolve that in a.txt')
    expect((await project.cli('task land a')).stderr).toContain('conflict markers in a.txt')
  })

  it('land on the branch of a --worktree run', async () => {
    const project = await parked('build --worktree')
    expect((await project.cli('task take a')).all).toMatch(/mkdir -p \S+-work && cd \S+-work && claude --resume/)
    project.write('a.txt', 'whole\n')
    expect((await project.cli('task land a')).all).toMatch(/Landed a in \w+ on ralph\/work\/main/)
    expect(project.git('show', 'ralph/work/main:a.txt')).toBe('whole')
    expect(project.git('status', '--porcelain')).toBe('')
    expect((await project.cli('task undo b')).all).toMatch(/Undid b in \w+ on ralph\/work\/main/)
  })

  it.each([
    ['build', undefined],
    ['build --parallel 2', 'main'],
    ['build --worktree', 'ralph/work/main'],
  ])('during `%s`', async (command, branch) => {
    const waits = 'touch $STAND_IN/began; until test -e $STAND_IN/go; do sleep 0.1; done; touch b.txt'
    const project = plannedProject(tasks).script({a: givesUp, b: {sh: waits}})
    const build = project.cli(command)
    await project.waitFor('../began')
    const take = await project.cli('task take a')
    if (branch) project.write('a.txt', `${project.read('a.txt')}whole\n`)
    const land = await project.cli('task land a')
    project.write('../go', '')
    const {all} = await build
    if (branch) expect(project.git('show', `${branch}:a.txt`), all).toBe('half\nwhole')
    else for (const {stderr} of [take, land]) expect(stderr).toContain('A run is working in your tree')
    expect(project.git('status', '--porcelain')).toBe('')
  })
})

describe('a parked branch', () => {
  it('is retired by task skip and task done, and comes back with task retry', async () => {
    const project = await parked()
    const work = project.git('rev-parse', 'ralph/parked/a')
    const holders = () => project.git('for-each-ref', '--format=%(refname)', `--points-at=${work}`)
    await project.cli('task skip a')
    expect(holders()).toBe('refs/ralph/skipped/a')
    await project.cli('task retry a')
    expect(holders()).toBe('refs/heads/ralph/parked/a')
    await project.cli('task done a')
    expect(holders()).toBe(`refs/ralph/landed/a-${work.slice(0, 7)}`)
  })
})
