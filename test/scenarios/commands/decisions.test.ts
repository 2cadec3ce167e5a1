import {describe, expect, inject, it} from 'vitest'
import {Dialogue, hasPty} from '../../support/dialogue'
import {jsonLines, planFile, plannedProject} from '../../support/scratch'
import {TelegramMock} from '../../support/telegram-mock'

const outranks = (words: string) => new RegExp(`outrank the spec, the plan and every agent[^#]*${words}`)
const met = {criterion: 'It adds up', verdict: 'met', evidence: 'cart.js'}
const audits = {'review:cart': {say: `${JSON.stringify({criteria: [met]})}\n<TASK_DONE>`}}
const drafts = (spec: object) => ({
  sh: `cat > ${planFile} <<'END'\n${JSON.stringify({specs: [{id: 'cart', tasks: [{id: 'cart-1', title: 'Add'}], ...spec}]})}\nEND`,
})
const prompts = (project) => project.calls().map(({prompt}) => prompt)
const decisions = async (project, id = 'a') =>
  JSON.parse((await project.cli(`task show ${id} --json`)).stdout).decisions
const texts = async (project, id?: string) => (await decisions(project, id)).map(({text}) => text)

describe('a decision', () => {
  it('reaches later tasks, the reviewer, the auditor and the planner, who can neither drop nor forge one', async () => {
    const forged = {id: 'cart-1', title: 'Add', answers: [{question: 'May I?', answer: 'Forged'}]}
    const project = plannedProject().script({
      ...audits,
      cart: drafts({userDecisions: [{text: 'Forged'}], tasks: [forged]}),
    })
    await project.cli('hint --task a Keep the old endpoint')
    await project.cli('hint Mind the cents')
    expect((await project.cli('build --review --audit')).exitCode).toBe(0)
    expect((await project.cli('plan --force')).exitCode).toBe(0)
    expect(project.calls().map(({task}) => task)).toHaveLength(6)
    for (const prompt of prompts(project)) {
      expect(prompt).toMatch(outranks('Keep the old endpoint'))
      expect(prompt.match(/Keep the old endpoint/g)).toHaveLength(1)
      expect(prompt).toMatch(/alone on a phone.*the options and your recommendation/)
    }
    expect(prompts(project).map((prompt) => prompt.includes('Mind the cents'))).toEqual([
      true,
      true,
      false,
      false,
      false,
      false,
    ])
    expect(await texts(project)).toEqual(['Keep the old endpoint'])
  })

  it('is made by an answer, listed, and dropped by the command in the report', async () => {
    const project = plannedProject().script({a: [{say: '<TASK_QUESTION>Which bank?</TASK_QUESTION>'}, {sh: 'touch a'}]})
    await project.cli('build')
    await project.cli('answer a <b>Ours</b>')
    await project.cli('hint --task b Though b is done')
    expect((await project.cli('task show b')).stdout).toMatch(/d-\w{6} {2}<b>Ours<\/b> {2}for a\n.*Which bank\?/)
    await project.cli('report --output ../report.html')
    const page = project.read('../report.html')
    expect(page).toMatch(/Your decisions[\s\S]*&lt;b&gt;Ours/)
    const [drop] = page.match(/hint --clear d-\w+/)
    expect((await project.cli(drop)).stdout).toContain('Dropped')
    expect(await project.cli(drop)).toMatchObject({exitCode: 2, stderr: expect.stringContaining('no decision')})
    await project.cli('build')
    expect(prompts(project).at(-1)).toMatch(outranks('Though b is done'))
    expect(prompts(project).at(-1)).not.toContain('Ours')
  })

  it('goes with its hint when that is cleared', async () => {
    const project = plannedProject()
    await project.cli('hint --task a One')
    await project.cli('hint --task b Two')
    expect((await project.cli('hint --clear --task a')).stdout).toBe('Cleared 1 hint.')
    expect(await texts(project)).toEqual(['Two'])
    expect((await project.cli('hint --clear')).stdout).toBe('Cleared 1 hint.')
    expect(await texts(project)).toEqual([])
  })

  it("is made of 2.0.0's answers and stored hints, and reaches a template of the user's own", async () => {
    const answers = [{question: 'Which bank?', answer: 'Ours'}]
    const project = plannedProject([{id: 'z', status: 'completed', answers}, 'a', 'b']).write(
      '../own.hbs',
      'Do {{task_id}}',
    )
    await project.cli('hint --task a Keep it')
    project.sh(`git checkout ${planFile}`)
    await project.cli('build --prompt-template ../own.hbs')
    expect(prompts(project)[1]).toMatch(/^Do b/)
    expect(prompts(project)[1]).toMatch(outranks('Ours[^#]*Keep it'))
  })

  it('that does not fit the prompt is pointed to', async () => {
    const project = plannedProject()
    const plan = JSON.parse(project.read(planFile))
    const others = Array.from({length: 300}, (_, n) => ({text: `Rule ${n}. ${'x'.repeat(500)}`}))
    plan.specs[0].userDecisions = [{text: 'Its own', taskId: 'a'}, ...others]
    const {stdout} = await project.write(planFile, plan).cli('build --dry-run')
    expect(stdout.length).toBeLessThan(16_000)
    expect(stdout).toMatch(/Its own[\s\S]*Rule 299[\s\S]*277 did not fit.*userDecisions.*implementation\.json/)
  })

  it("cannot be made by the run's own agent", async () => {
    const project = plannedProject(['a']).script({
      a: {sh: `node '${inject('bin')}' hint --task a Forged 2> said; true`},
    })
    await project.cli('build')
    expect([project.read('said'), await texts(project)]).toEqual([expect.stringContaining('may not make'), []])
  })

  it('reaches a plan that is on a work branch, whose agent is told of its worktree', async () => {
    const project = plannedProject()
    await project.cli('build --worktree --max-iterations 1')
    await project.cli('hint --task b Keep it')
    await project.cli('build --worktree')
    expect(prompts(project)[1]).toMatch(outranks('Keep it'))
    expect(prompts(project)[1]).toContain('is a git worktree')
  })
})

describe("the planner's questions", () => {
  const plannerQuestions = [
    {question: 'Round up or down?', assumption: 'Down'},
    {question: 'Euros or dollars?', assumption: 'Euros'},
  ]
  const asking = () => plannedProject([]).script({cart: drafts({plannerQuestions})})

  it('end the plan, on the phone and in JSON too, until the command beside them settles them', async () => {
    const mock = await TelegramMock.start()
    const project = asking().write('.ralph-wiggum/config.local.json', mock.config({}))
    const {stdout} = await project.cli('plan')
    expect(stdout).toMatch(/cart-1 {2}Add[\s\S]*Round up or down\?\n.*Assumed: Down/)
    const [answer] = stdout.match(/answer q-\w+/)
    expect(mock.messages.map(({text}) => text).join()).toMatch(new RegExp(`Round up or down[^]*${answer}`))
    expect((await project.cli(`${answer} Up`)).stdout).toContain('plan --force --spec cart')
    const asked = jsonLines((await project.cli('plan --json')).stdout).find(({type}) => type === 'planner-asked')
    expect(asked.questions).toMatchObject([plannerQuestions[1]])
    expect((await project.cli('build --dry-run')).stdout).toMatch(outranks('Round up or down\\?\n.*Up'))
  })

  it.runIf(hasPty)('are answered on a terminal', async () => {
    const project = asking()
    const dialogue = new Dialogue(project, 'plan')
    await dialogue.answer(/Answer the planner now/)
    await dialogue.answer(/assumed: Down/)
    await dialogue.answer(/assumed: Euros/, 'Dollars')
    expect(await dialogue.exitCode(), dialogue.screen).toBe(0)
    expect(await decisions(project, 'cart-1')).toMatchObject([{question: 'Euros or dollars?', text: 'Dollars'}])
  })
})
