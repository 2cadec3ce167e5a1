import {join} from 'node:path'
import {execa} from 'execa'
import {expect, inject, test} from 'vitest'
import which from 'which'
import {parse} from 'yaml'
import {workflowText} from '../../../src/templates/workflow'
import {onGitHub, withGh} from '../../support/github'
import {planFile, plannedProject, Scratch} from '../../support/scratch'

const file = '.github/workflows/ralph-wiggum.yml'

test('actionlint accepts the workflow', async ({skip}) => {
  skip(!which.sync('actionlint', {nothrow: true}) && process.env.CI !== 'true', 'actionlint is not on the PATH')
  const {dir} = new Scratch().write(file, workflowText('apps/my shop'))
  expect(await execa('actionlint', [file], {cwd: dir, reject: false})).toMatchObject({exitCode: 0, stdout: ''})
})

test('an edited workflow is kept', async () => {
  const project = plannedProject().write(file, 'mine\n')
  expect((await project.cli('init --github-actions')).all).toContain('left alone')
  expect(project.read(file)).toBe('mine\n')
  await project.cli('init --github-actions -f -y')
  expect([project.read(`${file}.bak`), project.read(file)]).toEqual(['mine\n', expect.stringContaining('jobs:')])
})

withGh("the workflow's steps build the independent specs, whose branches merge", async () => {
  const odd = 'pay $(touch oops)'
  const spec = (id: string, task: string, dependsOn: string[] = []) => ({
    id,
    dependsOn,
    tasks: [{id: task, title: task}],
  })
  const project = plannedProject()
    .write(planFile, {version: 1, specs: [spec('cart', 'a'), spec(odd, 'b'), spec('later', 'c', ['cart'])]})
    .write('../bin/ralph-wiggum-cli', `#!/bin/sh\nexec node '${inject('bin')}' "$@"\n`, 0o755)
    .write('../bin/npm', '#!/bin/sh\necho "$*" >> "$STAND_IN/npm.log"\n[ "$1" != pack ] || touch cli.tgz\n', 0o755)
  const turn = (id: string) => ({sh: `touch ${id}.txt`, say: `<LEARNING>Lesson ${id}</LEARNING>\n\n<TASK_DONE>`})
  await project.cli('init --github-actions')
  const {pulls} = await onGitHub(project.commit('workflow'))
  const {jobs} = parse(project.read(file))

  let log = ''
  const runJob = async (job, runner: string, values: Record<string, string>, RALPH_PACKAGE = 'git+file:///cli') => {
    project.sh(`git clone -q git@github.com:me/shop.git ../${runner}`)
    const cwd = join(project.root, runner)
    const GITHUB_OUTPUT = join(project.root, 'output')
    const shared = {...project.env, RALPH_PACKAGE, GITHUB_OUTPUT, GITHUB_REF_NAME: 'main', RUNNER_TEMP: project.root}
    let failure: unknown
    for (const {run, env = {}, if: condition} of job.steps.filter((step) => step.run)) {
      if (condition !== 'always()' && (condition === 'failure()') !== Boolean(failure)) continue
      expect(run).not.toContain('${{')
      const own = Object.entries<string>(env).map(([name, value]) => [name, values[value.slice(4, -3)] ?? ''])
      const result = await execa('bash', ['-eo', 'pipefail', '-c', run], {
        cwd,
        env: {...shared, ...Object.fromEntries(own)},
        extendEnv: false,
        input: '',
        reject: false,
      })
      log += result.stdout
      if (result.failed) failure ??= result
    }
    if (failure) throw failure
  }
  await expect(runJob(jobs.specs, 'unset', {}, '')).rejects.toMatchObject({
    stdout: expect.stringContaining('RALPH_PACKAGE'),
  })
  await runJob(jobs.specs, 'list', {})
  expect(project.read('../npm.log')).toBe('pack --allow-git=all -- git+file:///cli\ninstall -g ./cli.tgz\n')
  const ids = JSON.parse(project.read('../output').replace('ids=', ''))
  expect(ids).toEqual(['cart', odd])
  const build = (runner: string, id: string) =>
    runJob(jobs.build, runner, {'matrix.spec': id, 'inputs.max-cost': '20', 'inputs.max-time': '4h'})

  project.write('../remote.git/hooks/pre-receive', '#!/bin/sh\nexit 1\n', 0o755)
  project.script({a: {sh: 'touch .github/workflows/new.yml'}})
  await expect(build('refused', 'cart')).rejects.toMatchObject({exitCode: 1})
  expect(log).toContain('::error::They change .github/workflows/')
  project.sh('git fetch -q ../unpushed.bundle ralph/spec/cart && rm ../remote.git/hooks/pre-receive')
  expect(project.git('ls-tree', '-r', 'FETCH_HEAD')).toContain('.github/workflows/new.yml')

  project.script({a: turn('a'), b: turn('b')})
  for (const [index, id] of ids.entries()) await build(`runner-${index}`, id)
  expect([pulls.length, project.has('../report.html'), project.has('../runner-1/oops')]).toEqual([2, true, false])

  for (const {head} of pulls) project.sh(`git pull -q --no-rebase --no-edit origin ${head.ref}`)
  expect(project.statuses()).toEqual(['completed', 'completed', undefined])
  expect(project.read('.ralph-wiggum/LEARNINGS.md')).toMatch(/Lesson a.*Lesson b/s)
  expect(project.read('.ralph-wiggum/PROGRESS.md')).toMatch(/done a.*done b/s)
})
