import {expect, test} from 'vitest'
import {paste, suggestionsIn} from '../../support/paste'
import {plannedProject} from '../../support/scratch'

test('-C works before, within and after the name of a command', async () => {
  const project = plannedProject()
  const forms = [
    ['-C', 'my shöp', 'task', 'list'],
    ['task', '-C', project.dir, 'list'],
    ['task', 'list', '-C=my shöp'],
    ['-Chome', 'task', 'list', '-C', '../my shöp'],
  ]
  for (const args of forms) expect((await project.cli(args, {cwd: project.root})).all).toContain('a  Build a')
})

test('a bad folder is refused before anything starts', async () => {
  const project = plannedProject()
  const refusals = [
    ['build -C nowhere', '-C cannot use "nowhere": there is no such folder.'],
    ['-C README.md build', 'it is not a folder'],
    ['build -C', '-C needs a folder.'],
    ['build -C ../home', `There is no .ralph-wiggum/ in ${project.env.HOME} or in a folder above.`],
  ]
  for (const [line, message] of refusals)
    expect(await project.cli(line)).toMatchObject({exitCode: 2, stderr: expect.stringContaining(message)})
  expect(project.calls()).toEqual([])
})

test('a detached run follows a relative -C once, and leaves the one after -- to the agent', async () => {
  const project = plannedProject(['a'])
  const {stdout} = await project.cli(['-C', 'my shöp', 'build', '--detach', '--', '-C', 'x'], {cwd: project.root})
  expect(stdout).toContain(`ralph-wiggum-cli -C '${project.dir}' stop`)
  await expect.poll(async () => (await project.status()).run.state).toBe('finished')
  expect(project.calls()[0].cwd).toBe(project.dir)
  expect(project.calls()[0].args.join(' ')).toContain('-C x')
})

test("suggested commands work from where the user is, and an agent's words stay as they were", async () => {
  const reason = 'I may not run `git push`'
  const project = plannedProject().script({b: {say: `<TASK_BLOCKED reason="${reason}">`}})
  const cwd = project.env.HOME
  const built = await project.cli(['build', '--worktree', '-C', project.dir], {cwd})
  expect(built.stdout).toContain(reason)
  const show = suggestionsIn(built.stdout).find((command) => command.includes('task show'))
  expect((await paste(project, show, {cwd})).stdout).toContain(reason)

  const {stdout} = await project.cli(['status', '-C', project.dir], {cwd})
  const merge = stdout.match(/git -C [^`\n]+ merge [\w/]+/)[0]
  const json = await project.cli(['status', '--json', '-C', project.dir], {cwd})
  expect(JSON.parse(json.stdout).unmerged[0].merge).toBe(merge)
  expect(await paste(project, merge, {cwd})).toMatchObject({exitCode: 0})
  expect(project.has('a.txt')).toBe(true)
})
