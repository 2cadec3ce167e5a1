import {describe, expect, it} from 'vitest'
import {withTools} from '../../support/real-tools'
import {jsonLines, planFile, plannedProject} from '../../support/scratch'

const failing = (name) =>
  `require('node:test')('${name}', () => require('node:assert').ok(require('node:fs').existsSync('${name}')))\n`
const suite = (tasks, config = {}) =>
  plannedProject(tasks, {qualityGates: ['node --test'], redGates: 'ratchet', ...config})
    .write('old.test.js', failing('old') + failing('README.md'))
    .commit('suite')

describe('with "redGates": "ratchet"', () => {
  it.each(['build', 'build --worktree', 'build --parallel 2'])(
    '%s lands tasks beside known failures, and says so',
    async (command) => {
      const project = suite(['a', 'b'])
      const result = await project.cli(command)
      expect(result.exitCode, result.all).toBe(0)
      expect(project.calls()).toHaveLength(2)
      expect(project.calls()[1].prompt).toMatch(/may go on failing.*old/)
      expect(result.stdout).toMatch(
        /gate passed with 1 known failure[\s\S]*✓.*with 1 known failure[\s\S]*still have 1 known failure/,
      )
      expect(JSON.parse((await project.cli('report --json')).stdout).attempts[0].gates[0]).toMatchObject({
        knownFailures: 1,
      })
    },
  )

  it.each([
    ['adds a failure', 'rm -f README.md', /1 new failure: .*README\.md/],
    ['keeps the suite from running', 'echo "(" > old.test.js', /The gate `node --test` failed/],
  ])('fails a task that %s', async (_, sh, reason) => {
    const project = suite(['a', 'b']).script({a: {sh}})
    await project.cli('build')
    expect(project.statuses()).toEqual(['failed', 'completed'])
    expect(project.tasks().a.blockedReason).toMatch(reason)
  })

  it('lets no mended failure come back', async () => {
    const project = suite(['a', 'b']).write('other.test.js', failing('other')).commit()
    await project.script({a: {sh: 'touch old'}, b: {sh: 'rm -f old'}}).cli('build')
    expect(project.statuses()).toEqual(['completed', 'failed'])
  })

  it('does not blame a worker for a failure that another has mended meanwhile', async () => {
    const project = suite(['a', 'b'].map((id) => ({id, dependsOn: []})))
    const afterA = 'until git log main --format=%s | grep -q "build a"; do sleep 0.05; done; touch b'
    expect((await project.script({a: {sh: 'touch old'}, b: {sh: afterA}}).cli('build --parallel 2')).exitCode).toBe(0)
    expect(project.calls()).toHaveLength(2)
  })

  it.each([
    ['test -e old', 'not recognised'],
    ['node --test && test ! -e broken', '&&'],
  ])('has the first task mend `%s`', async (gate, why) => {
    const project = suite(['a'], {qualityGates: [gate]}).script({a: {sh: 'touch old'}})
    expect(await project.cli('build')).toMatchObject({exitCode: 0, stderr: expect.stringContaining(why)})
    expect(project.calls()[0].prompt).toContain('Mending that')
  })

  it('reads the JUnit file of a gate that prints nothing', async () => {
    const gate = 'node --test --test-reporter=junit --test-reporter-destination=results.xml'
    const project = suite(['a', 'b'], {qualityGates: [gate]}).write(
      'old.test.js',
      `require('node:test').describe('all', () => {${failing('old')};${failing('README.md')}})`,
    )
    const {stdout} = await project
      .commit()
      .script({b: {sh: 'rm -f README.md'}})
      .cli('build --json')
    expect(project.statuses()).toEqual(['completed', 'failed'])
    expect(jsonLines(stdout).find(({type}) => type === 'task-done').knownFailures).toBeGreaterThan(0)
  })
})

describe('--allow-red-gates', () => {
  it('lets no new failure in where the output is recognised', async () => {
    const project = suite(['a', 'b'], {redGates: 'mend'}).script({a: {sh: 'rm -f README.md'}})
    await project.cli('build --allow-red-gates')
    expect(project.statuses()).toEqual(['failed', 'completed'])
  })

  it('warns where it is not', async () => {
    const {stderr} = await suite(['a'], {qualityGates: ['false']}).cli('build --allow-red-gates')
    expect(stderr).toMatch(/not recognised.*not even one that adds a failure/)
  })
})

describe('a gate that cannot run', () => {
  it.each([
    ['no-such-linter .', 'build', /there is no no-such-linter[\s\S]*Install that program/],
    ['./check.sh', 'build', /there is no \.\/check\.sh/],
    ['vitest run', 'build --worktree', /dependencies are not installed[\s\S]*Set "setup"/],
    ['node -e "require(\'left-pad\')"', 'build --parallel 2', /left-pad is not installed[\s\S]*Set "setup"/],
  ])("such as `%s` is no agent's job in %s", async (gate, command, said) => {
    const project = plannedProject(['a', 'b'], {qualityGates: [gate]})
    if (command !== 'build') project.write('package.json', {devDependencies: {'left-pad': '1', vitest: '4'}}).commit()
    expect(await project.cli(command)).toMatchObject({exitCode: 2, all: expect.stringMatching(said)})
    expect(project.calls()).toEqual([])
    expect((await project.status()).run.state).not.toBe('crashed')
    expect(await project.cli('doctor')).toMatchObject({exitCode: 2, stdout: expect.stringContaining('cannot run')})
  })

  it('is a script for the first task to write, if the planner chose it', async () => {
    const project = plannedProject(['a'], {qualityGates: undefined})
    project.write(planFile, {...JSON.parse(project.read(planFile)), qualityGates: ['./check.sh']}).commit()
    expect((await project.script({a: {sh: 'echo true > check.sh; chmod +x check.sh'}}).cli('build')).exitCode).toBe(0)
  })
})

describe('a gate that is red only because of our folder', () => {
  it.each([
    ['prettier --check .', '.prettierignore'],
    ['biome ci .', 'files.includes'],
    ['! grep -rq --exclude-dir=.git pending .', "that gate's tool"],
  ])('such as `%s` is named with its fix, and no try is paid', async (gate, fix) => {
    const project = withTools(plannedProject(['a'], {qualityGates: [gate]}), 'prettier', 'biome')
      .write('a.json', '{}\n')
      .commit()
    for (const command of ['build', 'doctor']) {
      const result = await project.cli(command)
      expect(result).toMatchObject({exitCode: 2, all: expect.stringContaining('red only because of')})
      expect(result.all).toContain(fix)
    }
    expect(project.calls()).toEqual([])
  })

  it('costs no try once the night is under way, and still judges the work', async () => {
    const project = withTools(
      plannedProject(['a', 'b', 'c'], {qualityGates: ["markdownlint-cli2 '**/*.md'"]}),
      'markdownlint-cli2',
    )
    const result = await project.script({c: {sh: 'echo "#bad" > c.md'}}).cli('build')
    expect(project.statuses()).toEqual(['completed', 'completed', 'failed'])
    expect(
      project
        .calls()
        .map(({task}) => task)
        .join(''),
    ).toBe('abccc')
    expect(result.stderr.match(/red only because of.*`ignores`/g), result.stderr).toHaveLength(1)
  })
})

it('takes a gate that formats our files for no editor of them', async () => {
  const project = withTools(plannedProject(['a', 'b'], {qualityGates: ['prettier --write . >/dev/null']}), 'prettier')
  const result = await project.cli('build')
  expect(result.exitCode, result.all).toBe(0)
  expect(result.all).not.toContain('Undid')
  expect(project.sh('git status --porcelain')).toBe('')
  expect(project.statuses()).toEqual(['completed', 'completed'])
})
