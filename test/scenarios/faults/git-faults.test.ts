import {existsSync} from 'node:fs'
import {describe, expect, it} from 'vitest'
import {plannedProject} from '../../support/scratch'

const hang = 'echo $$ >> "$STAND_IN/hanging"; exec sleep 600'
const hanging = (project) =>
  project
    .read('../hanging')
    .trim()
    .split('\n')
    .filter((pid) => existsSync(`/proc/${pid}/cwd`))
const hook = (name, body) =>
  `printf '%s\\n' '${body.join("' '")}' > "$STAND_IN/hooks/${name}"; chmod +x "$STAND_IN"/hooks/*`

function filtered(clean, config = {}) {
  const project = plannedProject(['a', 'b'], config).write('.gitattributes', '*.dat filter=crypt\n')
  project.write('old.dat', 'one\n').sh('touch -t 200101010000 old.dat')
  project.commit().git('config', 'filter.crypt.clean', `if grep precious; then ${clean}; else echo one; fi`)
  project.git('config', 'filter.crypt.required', 'true')
  project.git('config', 'filter.crypt.smudge', 'cat')
  return project.script({a: {sh: 'echo fine > fine; echo precious > new.dat'}})
}

function expectFilteredSetAside(project) {
  expect(project.sh('git status --porcelain; git diff --name-only ralph/parked/a~ ralph/parked/a')).toBe('fine')
  expect(project.sh('find "$STAND_IN" -path "*/set-aside/*/new.dat" -exec cat {} +')).toBe('precious')
}

describe.each(['build', 'build --parallel 2'])('%s', (command) => {
  it('ends a filter that hangs, blocks that task and goes on', async () => {
    const project = filtered(hang, {limits: {gateTimeout: '4s'}})
    const result = await project.cli(command)
    expect(project.statuses(), result.all).toEqual(['blocked', 'completed'])
    expect(project.tasks().a.blockedReason).toMatch(/timed out.*crypt/)
    expect(hanging(project)).toEqual([])
    expectFilteredSetAside(project)
  })

  it('stops while a filter hangs, and never calls the task completed', async () => {
    const project = filtered(hang)
    const run = project.cli(`${command} --task a`)
    await project.waitFor('../hanging')
    expect(project.statuses()).toEqual(['pending', 'pending'])
    run.kill('SIGINT')
    run.kill('SIGTERM')
    expect((await run).exitCode, (await run).all).toBe(130)
    expect(project.statuses()).toEqual(['pending', 'pending'])
    expect(hanging(project)).toEqual([])
    expectFilteredSetAside(project)
  })

  it('fails only the task whose file a filter refuses', async () => {
    const project = filtered('exit 1', {limits: {attemptsPerTask: 1}})
    const result = await project.cli(command)
    expect(project.statuses(), result.all).toEqual(['failed', 'completed'])
    expect(project.tasks().a.blockedReason).toContain('new.dat')
    expectFilteredSetAside(project)
  })

  const config = 'git config --file "$STAND_IN/settings"'
  it.each([
    ['signing fails', `${config} commit.gpgsign true; ${config} gpg.program false`, 'cannot sign'],
    ['the identity is gone', `${config} user.name ""`, 'empty ident'],
    ['a hook cannot start', hook('pre-commit', ['#!/no/such/shell']), 'a git hook failed'],
    ['a hook refuses all', hook('pre-commit', ['#!/bin/sh', 'echo licence expired; exit 1']), 'licence expired'],
    ['a message hook refuses all', hook('commit-msg', ['#!/bin/sh', 'echo no network; exit 1']), 'no network'],
    ['the branch is locked', 'touch "$(git rev-parse --git-common-dir)/refs/heads/main.lock"', 'main.lock'],
  ])('spends no try, and ends with the cause, when %s', async (_, fault, cause) => {
    const project = plannedProject(['a', {id: 'b', dependsOn: ['a']}])
    project.sh(
      'mkdir ../hooks; git config core.hooksPath "$STAND_IN/hooks"; git config include.path "$STAND_IN/settings"',
    )
    const result = await project.script({a: [{sh: `echo work > a.txt; ${fault}`}, {sh: 'true'}]}).cli(command)
    expect(result.exitCode, result.all).toBe(1)
    expect((await project.status()).run.message).toContain(cause)
    expect(project.calls()).toHaveLength(1)
    expect(project.statuses()).toEqual(['pending', 'pending'])
    expect(project.tasks().a.retryCount).toBeUndefined()
    expect(project.git('show', 'ralph/parked/a:a.txt')).toBe('work')

    project.sh('rm -f ../hooks/* ../settings .git/refs/heads/main.lock')
    expect((await project.cli(command)).exitCode).toBe(0)
    expect(project.sh('git status --porcelain; git show HEAD:a.txt')).toBe('work')
  })

  it('gives work that a hook refuses to the next try, whatever the hook says', async () => {
    const refuse = 'test ! -e bad || { echo "fatal: No space left on device"; exit 1; }'
    const project = plannedProject(['a']).write('.git/hooks/pre-commit', `#!/bin/sh\n${refuse}`, 0o755)
    const result = await project.script({a: [{sh: 'echo work > a.txt; touch bad'}, {sh: 'rm bad'}]}).cli(command)
    expect(result.exitCode, result.all).toBe(0)
    expect(project.calls()[1].prompt).toContain('No space left')
    expect(project.sh('git status --porcelain; git branch --list "ralph/*"; git show HEAD:a.txt')).toBe('work')
  })

  it('does not show a task as completed while its commit waits, nor after a crash there', async () => {
    const project = plannedProject(['a']).write('.git/hooks/pre-commit', `#!/bin/sh\n${hang}`, 0o755)
    const run = project.cli(command)
    await project.waitFor('../hanging')
    expect((await project.status()).counts.completed).toBe(0)
    run.kill('SIGKILL')
    await run
    expect((await project.status()).counts.completed).toBe(0)
    expect((await project.cli('task show a')).stdout).not.toContain('completed')
    await project.cli('stop')
  })
})
