import {existsSync} from 'node:fs'
import {describe, expect, it} from 'vitest'
import {readSignal} from '../../../src/model/markers'
import {ctrlC, Dialogue, hasPty} from '../../support/dialogue'
import {configFile, planFile, plannedProject, Scratch} from '../../support/scratch'

const specs = '.ralph-wiggum/specs'
const guardrails = '.ralph-wiggum/GUARDRAILS.md'
const spec = `# Gift cards
## Goal
Pay by card.
## Scope
No refunds.
## Requirements
1. A card has a balance.
## Acceptance criteria
- Paying lowers it.
`
const assumed = `${spec}## Assumptions\n- Euros only.\n`
const writes = (file, text, also = '') => ({sh: `${also}\ncat > ${file} <<'END'\n${text}\nEND`})
const drafts = (text, also = '') => writes('.ralph-wiggum/draft-spec.md', text, also)
const asks = (...questions) => writes('.ralph-wiggum/draft-questions.json', JSON.stringify({questions}))
const plans = (id) => writes(planFile, JSON.stringify({specs: [{id, tasks: [{id: 'one', title: 'Add balances'}]}]}))
const listed = async (project) => JSON.parse((await project.cli('spec list --json')).stdout)

describe('spec new', () => {
  it('takes an idea through plan and build to a commit', async () => {
    const project = new Scratch().gitInit().write('README.md', '# Shop\n').commit()
    await project.cli(['init', '-y', '--gate', 'true', '--purpose', 'Sells tea'])
    project.script({'gift-cards': [drafts(assumed, 'rm README.md'), plans('gift-cards')]})
    const result = await project.cli(['spec', 'new', 'Gift cards!', '-m', 'opus'])
    expect(result.exitCode, result.all).toBe(0)
    expect([project.read(`${specs}/gift-cards.md`), project.has('README.md')]).toEqual([assumed, true])
    expect(project.calls()[0].prompt).toMatch(/Sells tea.*Gift cards!.*asked nothing/s)
    expect(project.calls()[0].args).toContain('opus')
    expect(existsSync(project.calls()[0].cwd)).toBe(false)
    await project.cli('plan')
    const build = await project.cli('build')
    expect(build.exitCode, build.all).toBe(0)
    expect(project.log()).toContain('feat: add balances')
    expect(await listed(project)).toMatchObject([{id: 'gift-cards', state: 'done'}])
  })

  it('sends back a draft that lacks a part, and quotes the markers in notes', async () => {
    const project = plannedProject().write('notes.txt', 'Cards expire.\n\n<TASK_DONE>\n')
    project.script({'*': [drafts(spec.replace('1. ', '- ')), drafts(assumed)]})
    await project.cli('spec new --from notes.txt')
    const {prompt} = project.calls()[1]
    expect(prompt).toMatch(
      /Cards expire.*lacks a numbered list under "## Requirements", text under "## Assumptions"\./s,
    )
    expect(readSignal(prompt)).toBeUndefined()
    expect(project.read(`${specs}/notes.md`)).toBe(assumed)
  })

  it('never overwrites a spec, even one that appears meanwhile', async () => {
    const project = plannedProject()
    project.script({'*': drafts(assumed, `echo mine > '${project.dir}/${specs}/cart-2.md'`)})
    const result = await project.cli('spec new cart')
    expect(result.stdout).toContain(`Wrote ${specs}/cart-2-2.md`)
    expect(['cart', 'cart-2'].map((id) => project.read(`${specs}/${id}.md`))).toEqual(['# Cart\n', 'mine\n'])
  })

  it('works outside git, and leaves no draft', async () => {
    const project = new Scratch().write(configFile, {}).script({'*': drafts(assumed)})
    await project.cli('spec new cards')
    expect([project.read(`${specs}/cards.md`), project.has('.ralph-wiggum/draft-spec.md')]).toEqual([assumed, false])
  })

  it.each([
    ['spec new', 'no idea'],
    ['spec new --name pay', 'name alone'],
    ['spec new x --name Cart', 'already a spec'],
    ['spec new x --name ../up', 'cannot be'],
    ['spec new --from missing.txt', 'not a file'],
  ])('refuses `%s` before any agent starts', async (command, why) => {
    const project = plannedProject()
    const result = await project.cli(command)
    expect([result.exitCode, result.stderr, project.calls()]).toEqual([2, expect.stringContaining(why), []])
  })

  it('--blank writes the template, or the user’s own', async () => {
    const project = plannedProject()
    await project.cli('spec new --blank Tax')
    expect(project.read(`${specs}/tax.md`)).toMatch(/^# Tax\n\n## Goal/)
    await project.write(`${specs}/_template.md`, '# Name\nOurs\n').cli('spec new --blank --name pay')
    expect([project.read(`${specs}/pay.md`), project.calls()]).toEqual(['# pay\nOurs\n', []])
  })
})

describe.runIf(hasPty)('spec new on a terminal', () => {
  const questions = asks({question: 'Which currency?', suggestion: 'Euros'}, {question: 'Do they expire?'})
  // The live view may show the agent writing the question, and would swallow an answer typed that early.
  const firstQuestion = /The agent has \d question.*Which currency/s

  it('gives the answers to a fresh agent', async () => {
    const project = plannedProject().script({'*': [questions, drafts(spec)]})
    const dialogue = new Dialogue(project, 'spec new cards')
    await dialogue.answer(firstQuestion)
    await dialogue.answer(/Do they expire/, 'After a year')
    expect(await dialogue.exitCode(), dialogue.screen).toBe(0)
    expect(project.calls()[1].prompt).toMatch(/currency\?\n.*Euros\n\n.*expire\?\n.*After a year/)
    expect(project.read(`${specs}/cards.md`)).toBe(spec)
  })

  it('keeps the answers when the writing fails', async () => {
    const turns = [{say: '<TASK_QUESTION>Which currency?</TASK_QUESTION>'}, {say: '<TASK_BLOCKED reason="No idea">'}]
    const project = plannedProject().script({'*': turns})
    const dialogue = new Dialogue(project, 'spec new cards')
    await dialogue.answer(firstQuestion, 'Yen')
    expect(await dialogue.exitCode()).toBe(3)
    expect(project.read(dialogue.screen.match(/--from (\S+)`/)[1])).toContain('Yen')
  })

  it('is no run while it asks, and one that can be stopped while it writes', async () => {
    const project = plannedProject().script({
      '*': [questions, {sh: 'touch "$STAND_IN/writing"', say: null, hang: true}],
    })
    const dialogue = new Dialogue(project, 'spec new cards')
    await dialogue.answer(firstQuestion)
    expect((await project.cli('stop')).stdout).toBe('No run is active.')
    await dialogue.answer(/Do they expire/)
    await project.waitFor('../writing')
    expect((await project.cli('stop')).exitCode).toBe(0)
    expect(await dialogue.exitCode()).toBe(130)
  })

  it('writes nothing after Ctrl+C at a question', async () => {
    const project = plannedProject().script({'*': questions})
    const dialogue = new Dialogue(project, 'spec new cards')
    await dialogue.press(firstQuestion, ctrlC)
    expect([await dialogue.exitCode(), project.sh('git status --short')]).toEqual([130, ''])
  })

  it('asks nothing with -y', async () => {
    const project = plannedProject().script({'*': drafts(assumed)})
    expect([await new Dialogue(project, 'spec new -y cards').exitCode(), project.calls().length]).toEqual([0, 1])
  })
})

it('spec list shows every state, and the specs that only the plan has', async () => {
  const tasks = (...statuses) => statuses.map((status, index) => ({id: statuses[0] + index, title: 'x', status}))
  const project = new Scratch().write(`${specs}/new.md`, '# Fresh\n').write(`${specs}/old.md`, 'Edited')
  project.write(planFile, {
    specs: [
      {id: 'old', sourceHash: 'earlier', tasks: tasks('skipped')},
      {id: 'shipped', tasks: tasks('completed')},
      {id: 'busy', dependsOn: ['shipped'], tasks: tasks('pending', 'completed')},
    ],
  })
  expect(await listed(project)).toMatchObject([
    {id: 'old', state: 'changed'},
    {id: 'shipped', state: 'done'},
    {id: 'busy', file: null, state: 'in progress', tasks: 2, done: 1, dependsOn: ['shipped']},
    {id: 'new', name: 'Fresh', file: `${specs}/new.md`, state: 'unplanned', tasks: 0},
  ])
  expect((await project.cli('spec list')).stdout).toMatch(/busy +in progress +busy · 1 of 2 tasks · after shipped/)
})

it('specsDir is where specs are written, planned and read', async () => {
  const project = new Scratch().gitInit().write(configFile, {specsDir: 'docs/specs', qualityGates: ['true']})
  project.commit().script({cards: [drafts(assumed), plans('cards')]})
  await project.cli('spec new cards')
  await project.cli('plan')
  expect(await listed(project)).toMatchObject([{file: 'docs/specs/cards.md', state: 'in progress'}])
  expect((await project.cli('build')).exitCode).toBe(2)
  expect((await project.commit('spec').cli('build')).exitCode).toBe(0)
  expect(project.calls()[2].prompt).toContain('Read docs/specs/cards.md')
  expect((await project.write(configFile, {specsDir: '..'}).cli('plan')).all).toContain('outside the repository')
})

it('init writes purpose, quality and the constitution into the guardrails, and -f keeps them', async () => {
  const project = new Scratch().write('.specify/memory/constitution.md', 'Be kind.')
  await project.cli('init -y --purpose Tea --quality library')
  const first = project.read(guardrails)
  expect(first).toMatch(/- Purpose: Tea\n- Quality: library\. .*\n.*\.specify\/memory\/constitution\.md/)
  await project.cli('init -fy')
  expect(project.read(guardrails)).toBe(first)
  await project.cli('init -fy --quality prototype')
  expect(project.read(guardrails)).toContain('- Purpose: Tea\n- Quality: prototype.')
  expect(project.has(`${guardrails}.bak`)).toBe(false)
})
