import {describe, expect, it} from 'vitest'
import {jsonLines, planFile, plannedProject} from '../../support/scratch'

const objects = {say: '<TASK_BLOCKED reason="The total ignores tax">'}
const callers = (project) => project.calls().map(({task}) => task)
const modes = ['', ' --parallel 2']

describe('--review', () => {
  it.for([...modes, ' --no-commit'])('lands%s only what a reviewer approves, on the diff alone', async (flags) => {
    const project = plannedProject([{id: 'a', acceptanceCriteria: ['Totals add up']}], {
      agents: {review: {model: 'opus'}},
    })
    const boasts = {sh: 'echo sum > total.txt', say: 'Trust me.\n<LEARNING>Trust me</LEARNING>\n<TASK_DONE>'}
    project.script({a: [boasts, {sh: 'echo tax >> total.txt'}], 'review:a': [objects, {}]})
    await project.cli('hint Quince')
    const {exitCode, all} = await project.cli(`build --review${flags}`)
    expect([exitCode, callers(project)], all).toEqual([0, ['a', 'review:a', 'a', 'review:a']])

    const [build, first, retry, second] = project.calls()
    expect(first.prompt).toMatch(/Totals add up[\s\S]*\+sum/)
    expect(first.prompt + second.prompt).not.toContain('Trust me')
    // The second review judges work that the hint has shaped too.
    for (const {prompt} of [first, second]) expect(prompt).toContain('Quince')
    expect([first, second].map(({prompt}) => prompt.includes('The total ignores tax'))).toEqual([false, true])
    expect([build.args.includes('opus'), first.args.includes('opus')]).toEqual([false, true])
    expect([second.env.RALPH_MODE, second.env.RALPH_ATTEMPT, second.cwd]).toEqual(['review', '2', build.cwd])
    expect(retry.prompt).toContain('The total ignores tax')
    expect(project.tasks().a).toMatchObject({status: 'completed', retryCount: 1})
    expect(JSON.parse((await project.cli('task show a --json')).stdout)).toMatchObject({
      costUsd: 1,
      tries: [{outcome: 'review'}, {outcome: 'verified'}],
    })
  })

  it('is not paid for work that fails a gate, and is shown the flags', async () => {
    const project = plannedProject(['a']).write('a.test.js', "it('adds', () => expect(1).toBe(1))\n").commit()
    project.script({a: [{sh: 'touch broken'}, {sh: 'rm broken a.test.js'}]})
    await project.cli('build --review')
    expect(callers(project)).toEqual(['a', 'a', 'review:a'])
    expect(project.calls()[2].prompt).toMatch(/# Flags[\s\S]*deleted.*a\.test\.js[\s\S]*# The diff/)
  })

  it('takes no verdict for no approval, and the circuit breaker still counts', async () => {
    const project = plannedProject(['a', 'b', 'c'], {limits: {attemptsPerTask: 1, consecutiveFailures: 2}})
    project.script({'review:a': {say: 'Looks fine to me.'}, 'review:b': objects})
    expect((await project.cli('build --review')).exitCode).toBe(4)
    expect(project.statuses()).toEqual(['failed', 'failed', 'pending'])
    expect([project.tasks().a.blockedReason, project.sh('git show ralph/parked/a:a.txt')]).toEqual([
      expect.stringContaining('no verdict'),
      'work',
    ])
  })

  it.for([
    ['', 'echo mine > a.txt; echo x > extra; rm README.md; git add -A; git commit -qm review'],
    ['', 'git stash -uq; git checkout -qb elsewhere'],
    ['', 'echo "!.env" > .gitignore; echo x >> .ralph-wiggum/specs/cart.md; echo x > .ralph-wiggum/GUARDRAILS.md'],
    [' --parallel 2', 'echo mine > a.txt; echo x > extra; git add -A; git commit -qm review'],
  ])('undoes%s a reviewer that runs `%s`', async ([flags, sh]) => {
    const project = plannedProject(['a']).write('.gitignore', '.env\n').write('.env', 'secret').commit()
    project.script({'review:a': {sh}})
    const {exitCode, all} = await project.cli(`build --review${flags}`)
    expect(exitCode, all).toBe(0)
    expect(project.sh('git show --name-only --format= main').split('\n')).toEqual([
      '.ralph-wiggum/PROGRESS.md',
      planFile,
      'a.txt',
    ])
    expect([project.sh('git show main:a.txt; git status --porcelain'), project.read('.env')]).toEqual([
      'work',
      'secret',
    ])
  })

  it.for([
    [5, '', {say: null, stderr: 'Not logged in · Please run /login', exit: 1}],
    [4, ' -n 1', {}],
  ])('exits %i with the work parked and no try spent when no reviewer can work', async ([code, flags, turn]) => {
    const project = plannedProject(['a']).script({'review:a': turn})
    expect((await project.cli(`build --review${flags}`)).exitCode).toBe(code)
    expect([
      project.tasks().a.status,
      project.tasks().a.retryCount,
      project.sh('git show ralph/parked/a:a.txt'),
    ]).toEqual(['pending', undefined, 'work'])
  })

  it.for(['build --review', 'build --plan --audit'])(
    '%s refuses an unknown reviewer before anyone is paid',
    async (command) => {
      const project = plannedProject(['a'], {agents: {review: {agent: 'cladue'}}}).write(
        '.ralph-wiggum/specs/tax.md',
        '# Tax\n',
      )
      expect([(await project.cli(command)).exitCode, project.calls()]).toEqual([2, []])
    },
  )
})

describe('--audit', () => {
  const judges = (verdict, sh?) => {
    const criteria = [
      {criterion: 'Lists items', verdict: 'met', evidence: 'list.js:3'},
      {criterion: 'Shows <b>tax</b>', verdict, evidence: 'No tax in total.js', task: 'Add the tax.'},
    ]
    return {sh, say: `Done.\n\`\`\`json\n${JSON.stringify({criteria}, null, 2)}\n\`\`\`\n\n<TASK_DONE>`}
  }

  it.for(modes)('builds%s what is missing, and reports each criterion as a judgement', async (flags) => {
    const project = plannedProject().script({'review:cart': [judges('missing', 'echo x > audit.txt'), judges('met')]})
    const {exitCode, all} = await project.cli(`build --audit${flags}`)
    expect([exitCode, callers(project)], all).toEqual([0, ['a', 'b', 'review:cart', 'cart-1', 'review:cart']])
    expect(project.calls()[3].prompt).toMatch(/Add the tax[\s\S]*No tax in total\.js[\s\S]*Shows <b>tax/)
    expect([project.has('audit.txt'), project.sh('git status --porcelain; git branch')]).toEqual([false, '* main'])

    await project.cli('report -o ../page.html')
    expect(project.read('../page.html')).toMatch(
      /a model's judgement[\s\S]*missing.*Shows &lt;b&gt;tax.*No tax in total\.js/,
    )
    const report = JSON.parse((await project.cli('report --json')).stdout)
    expect(report.audits).toMatchObject([
      {round: 1, added: ['cart-1']},
      {round: 2, added: []},
    ])
    expect(report.tasks.map(({id}) => id)).toEqual(['a', 'b', 'cart-1'])
  })

  it.for(modes)('ends the run%s, naming what an auditor left in a submodule', async (flags) => {
    const project = plannedProject(['a'])
    project.sh('git config --global protocol.file.allow always; git clone -q . ../lib; git submodule -q add ../lib lib')
    project.commit().script({'review:cart': judges('missing', 'echo x >> lib/README.md')})
    const {exitCode, all} = await project.cli(`build --audit${flags}`)
    expect([exitCode, callers(project)], all).toEqual([3, ['a', 'review:cart']])
    expect(all).toContain('the audit of cart in the submodule lib cannot be parked')
  })

  it('stops after two rounds, across runs too', async () => {
    const project = plannedProject(['a']).script({'review:cart': judges('missing')})
    await project.cli('build --audit -n 2')
    for (let run = 0; run < 2; run += 1) expect((await project.cli('build --audit')).exitCode).toBe(0)
    expect(callers(project)).toEqual(['a', 'review:cart', 'cart-1', 'review:cart', 'cart-2'])
  })

  it('passes over an unfinished spec, and takes a bare "done" for no audit', async () => {
    const project = plannedProject().script({
      b: [{say: '<TASK_BLOCKED>'}, {sh: 'touch b'}],
      'review:cart': [{}, {}, judges('met')],
    })
    await project.cli('build --audit')
    expect(callers(project)).toEqual(['a', 'b'])
    expect(await project.cli('build --audit --retry')).toMatchObject({
      exitCode: 3,
      stdout: expect.stringContaining('no verdict'),
    })
    expect(project.calls().at(-1).prompt).toContain('holds no {"criteria"')
    for (let run = 0; run < 2; run += 1) expect((await project.cli('build --audit')).exitCode).toBe(0)
    expect(callers(project).filter((task) => task === 'review:cart')).toHaveLength(3)
  })
})

describe('--task-min-iterations', () => {
  it.for(modes)('has fresh agents%s improve a task at no cost in tries, and reviews it once', async (flags) => {
    const project = plannedProject(['a'], {limits: {attemptsPerTask: 1}}).script({a: {sh: 'echo more >> a.txt'}})
    const {exitCode, stdout} = await project.cli(`build --task-min-iterations 3 --review --json${flags}`)
    expect([exitCode, callers(project)]).toEqual([0, ['a', 'a', 'a', 'review:a']])
    expect(project.calls().map(({prompt}) => prompt.includes('# Check and improve'))).toEqual([
      false,
      true,
      true,
      false,
    ])
    expect(jsonLines(stdout).filter(({outcome}) => outcome === 'provisional')).toHaveLength(2)
    expect([project.log().length, project.read('a.txt')]).toEqual([2, 'more\n'.repeat(3)])
  })
})

describe("a task's verify commands", () => {
  it.for(modes)('are gates%s for that task alone', async (flags) => {
    const project = plannedProject([
      {id: 'a', verify: ['cat proof']},
      {id: 'b', verify: 'test -e b.txt'},
    ])
    project.script({a: [{sh: 'touch a.txt'}, {sh: 'touch proof'}], b: {sh: 'rm proof; touch b.txt'}})
    expect([(await project.cli(`build${flags}`)).exitCode, callers(project)]).toEqual([0, ['a', 'a', 'b']])
    expect(project.calls()[0].prompt).toContain('- cat proof')
    expect(project.calls()[1].prompt).toMatch(/`cat proof` failed[\s\S]*No such file/)
  })

  it('are asked of the planner, and shown by plan', async () => {
    const draft = {specs: [{id: 'tax', tasks: [{id: 'tax-1', title: 'Add tax', verify: ['npm test -- tax']}]}]}
    const project = plannedProject().write('.ralph-wiggum/specs/tax.md', '# Tax\n').write('../draft.json', draft)
    project.script({tax: {sh: `cp "$STAND_IN/draft.json" ${planFile}`}})
    expect((await project.cli('plan')).stdout).toMatch(/Add tax\n +verify: npm test -- tax/)
    expect(project.calls()[0].prompt).toContain('"verify" lists shell commands')
  })
})

it("takes another tool's verify as a note, and never runs it", async () => {
  const project = plannedProject([]).write('../prd.json', {tasks: [{id: 1, title: 'Add tax', verify: 'touch ran'}]})
  await project.cli('import ../prd.json')
  expect([(await project.cli('build')).exitCode, project.has('ran')]).toEqual([0, false])
  expect(project.calls()[0].prompt).toContain('touch ran')
})
