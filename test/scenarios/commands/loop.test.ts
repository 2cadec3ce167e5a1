import {describe, expect, it} from 'vitest'
import {planFile, plannedProject, Scratch} from '../../support/scratch'

const bare = () => new Scratch().gitInit().write('README.md', '').commit()
const step = (say) => ({sh: 'echo $RALPH_ATTEMPT >> steps', say})

describe('loop', () => {
  it('needs no init, commits each iteration that changed something, and ends once the gates agree', async () => {
    const project = bare().script({
      '*': [step('More to do.'), {say: 'Looked around.'}, step('<promise>COMPLETE</promise>'), {sh: 'touch ok'}],
    })
    const result = await project.cli([
      'loop',
      '/fix Make it {{work}}',
      '--gate',
      'test -e ok || { echo needs ok; false; }',
    ])
    expect(result.exitCode, result.all).toBe(0)
    expect(result.all).toContain('already red. The loop is not done until it passes.')
    expect(project.log()).toHaveLength(4)
    expect(project.sh('git ls-files; ls -A; git status --porcelain')).toBe(
      'README.md\nok\nsteps\n.git\nREADME.md\nok\nsteps',
    )
    const prompts = project.calls().map(({prompt}) => prompt)
    expect(prompts[0]).toMatch(/^You are[\s\S]*\/fix Make it \{\{work\}\}/)
    expect(prompts[2]).toBe(prompts[0])
    expect(prompts[3]).toMatch(/last try failed[\s\S]*needs ok/)
    expect(project.calls()[0].env.RALPH_MODE).toBe('loop')
    expect((await project.status()).run).toMatchObject({mode: 'loop', state: 'finished', iteration: 4})
    expect((await project.cli('logs')).stdout).toContain('Looked around.')
    expect((await project.cli('init -y')).exitCode).toBe(0)
  })

  it('takes no bare word for it where there are no gates, until some iteration has worked', async () => {
    const done = {say: '<promise>COMPLETE</promise>'}
    const project = bare().script({'*': [done, step('More to do.'), done]})
    const result = await project.cli(['loop', 'Go'])
    expect([result.exitCode, project.calls().length], result.all).toEqual([0, 3])
    expect(project.calls()[1].prompt).toContain('changed nothing and shows no work')
  })

  it.each([
    ['api', 'git -C api commit -q --allow-empty -m more', 0],
    ['repos/acme/api', 'echo more >> repos/acme/api/file', 0],
    ['api', 'git -C api status', 4],
  ])('counts work in the ignored repository %s as progress: %s', async (folder, sh, exitCode) => {
    const project = bare().write('.gitignore', '/api\n/repos\n').commit()
    project.sh(`git clone -q -c user.name=A -c user.email=a@example.com . ${folder}`)
    const goOn = {sh, say: 'More to do.'}
    project.script({'*': [goOn, goOn, goOn, goOn, goOn, {say: '<promise>COMPLETE</promise>'}]})
    const result = await project.cli(['loop', 'Go'])
    expect(result.exitCode, result.all).toBe(exitCode)
  })

  it('goes by its own promises and its least number of iterations', async () => {
    const turns = [
      step('<promise>SHIPPED (v2)</promise>'),
      step('<TASK_DONE>'),
      step('Not <promise>SHIPPED (v2)</promise> yet'),
      step('<promise>SHIPPED (v2)</promise>'),
    ]
    const project = bare()
      .script({'*': turns})
      .write('../prompt.md', '\ufeffShip\r\n<promise>SHIPPED (v2)</promise>\r\n')
    const result = await project.cli([
      'loop',
      '--prompt-file',
      '../prompt.md',
      '--completion-promise',
      'SHIPPED (v2)',
      '--min-iterations',
      '2',
    ])
    expect(result.exitCode).toBe(0)
    expect(project.calls()).toHaveLength(4)
    expect(project.calls()[0].prompt).toContain('Ship\n> <promise>')
  })

  it('ends at the abort promise or the cap, and in a project commits no file of ours', async () => {
    const project = plannedProject()
      .write('.ralph-wiggum/specs/new.md', 'New')
      .script({'*': [step('<promise>STUCK</promise>'), step('More.')]})
    expect((await project.cli('loop go --abort-promise STUCK')).exitCode).toBe(3)
    expect((await project.cli('loop go -n 2')).exitCode).toBe(4)
    expect(project.sh('git diff --name-only HEAD~3; git status --porcelain')).toBe(
      'steps\n?? .ralph-wiggum/specs/new.md',
    )
  })

  it('takes a hint and recovers from a crash', async () => {
    const project = bare().script({'*': [{sh: 'touch half ../working; sleep 300'}, {sh: 'mv half whole'}]})
    const loop = project.cli('loop go')
    await project.waitFor('../working')
    await project.cli('hint be brief')
    loop.kill('SIGKILL')
    await loop
    expect((await project.cli('loop go')).exitCode).toBe(0)
    expect(project.calls()[1].prompt).toMatch(/back in the working tree[\s\S]*be brief/)
    expect(project.sh('git ls-files whole')).toBe('whole')
  })
})

describe('a prompt template', () => {
  it('is filled in for a loop and for a build, and may begin with a slash command', async () => {
    const project = plannedProject(['a'])
    project.write(
      '../loop.hbs',
      '/goal {{prompt}} {{iteration}}/{{max_iterations}} {{completion_promise}}{{#if context}} [{{context}}]{{/if}}',
    )
    project.write('../build.hbs', '{{task_id}} {{task_text}} {{task_attempt}} {{task_promise}}\n{{tasks}}')
    await project.cli('hint <b>')
    await project.cli('loop {{x}} --prompt-template ../loop.hbs')
    project.script({a: [{sh: 'touch broken'}, {sh: 'mv broken ok', say: '<promise>DONE</promise>'}]})
    expect((await project.cli('build --prompt-template ../build.hbs')).exitCode).toBe(0)
    const [loop, first, second] = project.calls().map(({prompt}) => prompt)
    expect([loop, first]).toEqual(['/goal {{x}} 1/25 COMPLETE [<b>]', 'a Build a 1 DONE\n- [/] Build a'])
    expect(second).toContain('The last try failed')
  })

  it.each([
    ['{{promt}}', /line 1: there is no variable "promt". Did you mean "prompt"/],
    ['\n{{#if contxt}}x{{/if}}', /line 2: there is no variable "contxt"/],
    ['{{#if prompt}}', /not a valid template/],
  ])('%j is refused before any agent starts', async (source, message) => {
    const project = bare().write('../t.hbs', source)
    expect(await project.cli('loop go --prompt-template ../t.hbs')).toMatchObject({
      exitCode: 2,
      stderr: expect.stringMatching(message),
    })
    expect(project.calls()).toEqual([])
  })
})

describe('build', () => {
  const withSpec = () => plannedProject(['a']).write('.ralph-wiggum/specs/pay.md', '# Take payment')

  it('--plan plans what is due and builds it in one run', async () => {
    const plan = {specs: [{id: 'pay', tasks: [{id: 'pay-1', description: 'Charge'}]}]}
    const project = withSpec().script({pay: {sh: `echo '${JSON.stringify(plan)}' > ${planFile}`}})
    expect((await project.cli('build --plan')).exitCode).toBe(0)
    expect(project.calls().map(({env}) => env.RALPH_MODE)).toEqual(['plan', 'build', 'build'])
    expect(new Set(project.calls().map(({env}) => env.RALPH_RUN_ID)).size).toBe(1)
    expect(project.log()).toEqual(['start', 'chore: update the plan', 'feat: build a', 'feat: charge'])
  })

  it('--plan learns the version of an agent that only a new task names', async () => {
    const plan = {specs: [{id: 'pay', tasks: [{id: 'pay-1', description: 'Charge', agent: 'opencode'}]}]}
    const project = withSpec().script({pay: {sh: `echo '${JSON.stringify(plan)}' > ${planFile}`}})
    project.write('../bin/opencode', '#!/bin/sh\necho "$@" >> ../args; echo 2.0.1\n', 0o755)
    await project.cli('build --plan')
    expect(project.read('../args')).toMatch(/^--version\nrun .*--standalone/)
  })

  it('--plan pays no planner for a build that would be refused', async () => {
    const project = withSpec().write('dirty', '')
    expect((await project.cli('build --plan')).exitCode).toBe(2)
    expect(project.calls()).toEqual([])
  })

  it('names unplanned specs, and with --spec-as-task builds each as one task', async () => {
    const project = withSpec()
    expect((await project.cli('build')).stderr).toContain('pay (unplanned)')
    expect((await project.cli('build --spec-as-task')).exitCode).toBe(0)
    expect(project.log().at(-1)).toBe('feat: take payment')
    expect(project.calls()[1].prompt).toContain('Read .ralph-wiggum/specs/pay.md')
  })

  it('--reference gives the path and size, and not the text', async () => {
    const project = plannedProject(['a']).write('../dump.log', 'secret '.repeat(300_000))
    expect((await project.cli('build --reference nowhere')).exitCode).toBe(2)
    await project.cli('build --reference ../dump.log')
    expect(project.calls()[0].prompt).toContain(`- ${project.root}/dump.log (2.1 MB)`)
    expect(project.calls()[0].prompt).not.toContain('secret secret')
  })
})
