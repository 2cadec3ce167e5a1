import {describe, expect, it} from 'vitest'
import {paste, suggestionsIn} from '../../support/paste'
import {configFile, planFile, plannedProject} from '../../support/scratch'

const asks = [{say: '<TASK_QUESTION>Which tax?</TASK_QUESTION>'}, {sh: 'touch "$RALPH_TASK_ID.txt"'}]
const lastSuggestion = ({stdout}) => suggestionsIn(stdout).at(-1)
const checkoutOf = (project) => project.sh('git rev-parse HEAD; git status --porcelain')
const ignoreOurFolder = 'git rm -rq --cached .ralph-wiggum; echo .ralph-wiggum >> .git/info/exclude; git commit -qm out'

describe('after a run with --worktree', () => {
  it.each([
    ['committed', ':'],
    ['untracked', 'git rm -rq --cached .ralph-wiggum; git commit -qm out'],
    ['ignored', ignoreOurFolder],
  ])('the next build carries out an answer, a skip and a new task, with our folder %s', async (_, arrange) => {
    const project = plannedProject(['a', 'b', {id: 'c', dependsOn: ['b']}]).script({b: asks})
    project.sh(arrange)
    await project.cli('build --worktree --branch night')
    const before = checkoutOf(project)
    await project.cli('task add More')
    await project.cli('task skip c')
    const next = lastSuggestion(await project.cli('answer b VAT'))
    expect(next).toBe('ralph-wiggum-cli build --worktree --branch night')
    expect(await project.status()).toMatchObject({counts: {completed: 1, skipped: 1, pending: 2}})
    expect((await project.cli('task show b')).stdout).toContain('VAT')
    expect((await paste(project, next)).exitCode).toBe(0)
    expect(project.calls().findLast(({task}) => task === 'b').prompt).toContain('VAT')
    expect(project.sh('git ls-tree --name-only night | grep txt')).toBe('a.txt\nadded-1.txt\nb.txt')
    expect(checkoutOf(project)).toBe(before)
  })

  it('a dropped decision stays dropped, although the checkout still has it', async () => {
    const project = plannedProject(['a']).script({a: asks})
    const [id] = (await project.cli('hint --task a Use-floats')).stdout.match(/d-\w{6}/)
    await project.commit().cli('build --worktree')
    await project.cli('answer a VAT')
    await project.cli(`hint --clear ${id}`)
    await project.cli('hint --task a Use-cents')
    const {decisions} = JSON.parse((await project.cli('report --json')).stdout)
    expect(decisions.map(({text}) => text)).toEqual(['VAT', 'Use-cents'])
    await project.cli('build --worktree')
    expect(project.calls().at(-1).prompt).toContain('Use-cents')
    expect(project.calls().at(-1).prompt).not.toContain('Use-floats')
    expect(project.sh('git status --porcelain')).toBe('')
  })

  it.each(['git merge -q night', 'git merge -q --squash night && git commit -qm all'])(
    "the checkout's plan counts again after %s",
    async (merge) => {
      const project = plannedProject(['a', 'b']).script({b: asks})
      await project.cli('build --worktree --branch night')
      project.sh(merge)
      const next = lastSuggestion(await project.cli('answer b VAT'))
      expect(project.statuses()).toEqual(['completed', 'pending'])
      expect((await paste(project, next)).exitCode).toBe(0)
    },
  )

  it('a branch that the user has checked out elsewhere is left alone', async () => {
    const project = plannedProject(['a']).script({a: asks})
    await project.cli('build --worktree --branch night')
    project.sh('git worktree add -q ../look night')
    expect(await project.cli('answer a VAT')).toMatchObject({exitCode: 2, stderr: expect.stringMatching(/in \S+look/)})
  })

  it('the merge leaves new and edited specs in sight', async () => {
    const project = plannedProject(['a'])
    project.sh('git rm -rq --cached .ralph-wiggum; git commit -qm out')
    await project.cli('build --worktree')
    project.write('.ralph-wiggum/specs/new one.md', '# New\n').write('.ralph-wiggum/specs/cart.md', '# Cart, edited\n')
    project.sh((await project.status()).unmerged[0].merge)
    expect(project.statuses()).toEqual(['completed'])
    expect(project.sh('cat .ralph-wiggum/specs/*')).toBe('# Cart, edited\n# New')
  })
})

it('keeps the flags of the run in every build that it suggests', async () => {
  const project = plannedProject(['a']).script({a: {sh: 'touch half', say: '<TASK_BLOCKED>No key</TASK_BLOCKED>'}})
  const run = await project.cli(['build', '--allow-dirty', '--retry', '-m', 'big $one', '--', '--turns', '4'])
  const command = (flag) => `ralph-wiggum-cli build --model 'big $one' ${flag} -- --turns 4`
  for (const {stdout} of [run, await project.cli('status')])
    expect(suggestionsIn(stdout)).toEqual(expect.arrayContaining([command('--task a'), command('--retry')]))
  expect((await project.cli('task show a')).stdout).toContain(command('--task a'))
  await project.cli('task retry a')
  const [{commands}] = JSON.parse((await project.cli('report --json')).stdout).needs
  await paste(project, commands[0])
  expect(project.calls().map(({args}) => args.join(' '))).toEqual(
    Array(2).fill(expect.stringMatching(/big \$one.*--turns 4/)),
  )
})

it('does not stash a new spec that is outside our folder', async () => {
  const project = plannedProject(['a']).write(configFile, {specsDir: 'docs', qualityGates: []}).commit()
  project.write('docs/new one.md', '# New\n').write('notes.txt', 'mine')
  project.sh((await project.cli('build')).stderr.match(/stash the rest: (.*)/)[1])
  expect([project.has('docs/new one.md'), project.has('notes.txt')]).toEqual([true, false])
  expect((await project.cli('build')).exitCode).toBe(0)
})

it('shows a failed push until the commit has been pushed', async () => {
  const project = plannedProject(['a'])
  project.sh('git init -q --bare ../remote; git remote add origin ../remote')
  project.write('../remote/hooks/pre-receive', '#!/bin/sh\nexit 1\n', 0o755)
  await project.cli('build --push')
  const {stdout} = await project.cli('status')
  expect(stdout).toContain('Could not push main to origin')
  project.sh(`rm ../remote/hooks/pre-receive; ${stdout.match(/`(git push .*)`/)[1]}`)
  expect((await project.status()).failedPush).toBeNull()
})

it('shows every task under way', async () => {
  const hangs = {sh: 'touch "$STAND_IN/began-$RALPH_TASK_ID"', say: null, hang: true}
  const project = plannedProject([
    {id: 'a', dependsOn: []},
    {id: 'b', dependsOn: []},
  ]).script({'*': hangs})
  project.cli('build --parallel 2')
  await Promise.all(['a', 'b'].map((id) => project.waitFor(`../began-${id}`)))
  const {current, underWay} = await project.status()
  expect(underWay.map(({id}) => id).sort()).toEqual(['a', 'b'])
  expect(current).toEqual(underWay[0])
  expect((await project.cli('status')).stdout.match(/^▶ [ab] /gm)).toHaveLength(2)
})

it('archives a finished spec in which a typo was mended, and no other', async () => {
  const project = plannedProject([])
  const spec = (id) => ({
    id,
    file: `specs/${id}.md`,
    sourceHash: 'old',
    tasks: [{id: `${id}-1`, description: id, status: 'completed'}],
  })
  project
    .write('.ralph-wiggum/specs/tax.md', '# Tax\n')
    .write(planFile, {version: 1, specs: [spec('cart'), spec('tax')]})
  await paste(project, lastSuggestion(await project.cli('archive')))
  expect(Object.keys(project.tasks())).toEqual(['cart-1'])
})
