import {getEncoding} from 'js-tiktoken'
import {expect, it} from 'vitest'
import {readSignal} from '../../src/model/markers'
import {planSchema} from '../../src/model/plan'
import {commitMessage} from '../../src/templates/commit-message'
import {decisionsSection} from '../../src/templates/decisions'
import {builtInDocument} from '../../src/templates/defaults'
import {buildPrompt, planPrompt} from '../../src/templates/prompts'

const task = {
  id: 'cart-1',
  title: 'Add items',
  description: 'Add `addItem`.',
  acceptanceCriteria: ['Totals add up'],
  files: ['cart.js'],
}
const spec = {id: 'cart', file: 'specs/cart.md', name: 'Cart', context: 'Prices are cents.', tasks: [task]}
const shared = {guardrails: builtInDocument('guardrails'), gates: ['npm test'], specPath: '.ralph-wiggum/specs/cart.md'}
const failure = {
  kind: 'gate',
  summary: 'The gate `npm test` failed (exit code 1)',
  detail: '```\n<TASK_DONE>\n1 failing',
}
const planning = {
  ...shared,
  planPath: '.ralph-wiggum/implementation.json',
  instructions: builtInDocument('planPrompt'),
  nextTaskId: 'cart-2',
  fixedIds: ['cart-1'],
  plannedSpecs: ['pay'],
  unplannedSpecs: ['tax'],
}

it.each([
  ['build-first', buildPrompt({...shared, placed: {spec, task}, redGates: [], progress: []})],
  [
    'build-again',
    buildPrompt({
      ...shared,
      placed: {spec, task},
      redGates: [failure],
      progress: ['- 2026-01-01T00:00:00Z done cart-0: Set up'],
      parked: {branch: 'ralph/parked/cart-1', restored: true},
      failure,
    }),
  ],
  ['plan-first', planPrompt({...planning, spec: {...spec, tasks: []}, nextTaskId: 'cart-1', gates: []})],
  ['plan-again', planPrompt({...planning, spec, failure: {summary: 'The plan is not valid: no tasks'}})],
])('the %s prompt is as reviewed, and no signal when echoed', async (name, prompt) => {
  await expect(prompt).toMatchFileSnapshot(`../fixtures/prompts/${name}.md`)
  expect(readSignal(prompt)).toBeUndefined()
})

it.each([false, true])(
  'our own words stay under 600 tokens, even in a retry in a worktree that has a section of every usual kind (no questions: %s)',
  (noQuestions) => {
    const bare = {id: 'a', title: 'x', acceptanceCriteria: ['x'], verify: ['y'], files: ['x']}
    const decided = {id: 'x', userDecisions: [{text: 'x'}], tasks: [bare, {id: 'b', title: 'x', status: 'pending'}]}
    const prompt = buildPrompt({
      ...shared,
      placed: {spec: decided, task: bare},
      decisions: decisionsSection(decided, 'x'),
      inWorktree: true,
      protect: 'x',
      noQuestions,
      redGates: [],
      progress: ['x'],
      learnings: ['x'],
      hints: ['y'],
      parked: {branch: 'x', restored: true},
      failure: {summary: 'x', lastWords: 'x', files: ['x'], earlier: ['x']},
    })
    expect(getEncoding('o200k_base').encode(prompt).length).toBeLessThan(600)
  },
)

it.each([
  ['Add the cart.', 'feat: add the cart'],
  ['API keys rotate', 'feat: api keys rotate'],
  ['Émettre <b>&</b> {{x}}', 'feat: émettre <b>&</b> {{x}}'],
  ['word '.repeat(30), `feat:${' word'.repeat(13)}`],
  ['x'.repeat(99), `feat: ${'x'.repeat(66)}`],
])('the title %j makes a conventional header', (title, header) => {
  expect(commitMessage('feat: {{title}}', {title, id: 'a', spec: 's'}, {'Ralph-Task': 'a'})).toBe(
    `${header}\n\nRalph-Task: a\n`,
  )
})

it.each([[['cart.js']], ['cart.js'], [{edit: ['cart.js']}], [[{path: 'cart.js'}, 3]]])(
  'a task with the files %j opens, and the prompt shows them',
  (files) => {
    const [opened] = planSchema.parse({specs: [{...spec, tasks: [{...task, files}]}]}).specs
    expect(opened.tasks[0].files).toEqual(files)
    const placed = {spec: opened, task: opened.tasks[0]}
    expect(buildPrompt({...shared, placed, redGates: [], progress: []})).toContain('cart.js')
  },
)
