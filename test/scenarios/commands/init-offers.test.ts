import {expect, test} from 'vitest'
import {Dialogue, hasPty} from '../../support/dialogue'
import {configFile, plannedProject, Scratch} from '../../support/scratch'

const configOf = (scratch) => JSON.parse(scratch.read(configFile))
const withRalphMode = (...lines: string[]) => new Scratch().gitInit().write('.ralph/config.sh', lines.join('\r\n'))

test('offers open task lists and a specs folder, and takes neither unasked', async () => {
  const shop = new Scratch()
    .gitInit()
    .write('prd.json', {userStories: [{title: 'Add tax', passes: false}]})
    .write('.ralph/@fix_plan.md', '- [ ] One\n- [ ] Two\n')
    .write('TODO.md', '- [x] Finished\n')
    .write('features.json', '{"features": [')
    .write('specs/cart.md', '# Cart\n')
  const {stdout} = await shop.cli('init -y')
  expect(stdout).toContain('prd.json has 1 open task. `ralph-wiggum-cli import prd.json`')
  expect(stdout).toMatch(/yet: features.json, line 1.*@fix_plan.md has 2 open tasks.*specs\/ has 1 spec\./s)
  expect(stdout).not.toContain('TODO.md')
  expect([configOf(shop).specsDir, shop.statuses()]).toEqual([undefined, []])
  await shop.cli('import prd.json')
  expect((await shop.cli('init -f -y')).stdout).not.toMatch(/prd.json|specsDir/)
})

test("carries over ralph-mode's settings without running anything", async () => {
  const shop = withRalphMode(
    ...['touch ran', 'RALPH_CLI="codex"', 'MAX_ITERATIONS=20', 'MAX_CONSECUTIVE_ERRORS=4'],
    ...['MAX_NO_PROGRESS_ITERATIONS=2', 'FEEDBACK_TYPECHECK="touch ran"', 'FEEDBACK_LINT=$(touch ran)'],
    ...['FEEDBACK_TEST="npm test"', 'QUALITY_LEVEL=library', 'USE_DOCKER_SANDBOX=true', 'API_KEY=hush'],
  )
  const {all, exitCode} = await shop.cli('init -y')
  expect(configOf(shop)).toMatchObject({
    agents: {plan: {agent: 'codex'}, build: {agent: 'codex'}},
    limits: {maxIterations: 20, consecutiveFailures: 4, noProgress: 2},
    qualityGates: ['touch ran', 'npm test'],
    sandbox: {kind: 'sbx'},
  })
  expect(shop.read('.ralph-wiggum/GUARDRAILS.md')).toContain('Quality: library')
  expect(all).toMatch(/FEEDBACK_LINT in \S+ was not carried over.*not read: API_KEY\..*sbx is not installed/s)
  expect([exitCode, shop.has('ran'), all.includes('hush')]).toEqual([0, false, false])
})

test('reports what a flag overrules or cannot be used, and keeps a doubtful sandbox on', async () => {
  const shop = withRalphMode('RALPH_CLI=codex', 'MAX_ITERATIONS=many', 'FEEDBACK_TEST=true', 'USE_DOCKER_SANDBOX=$CI')
  const {stderr} = await shop.cli('init -y --agent claude')
  expect(stderr).toMatch(/is claude here, and not codex.*"many" is not a whole number.*names no command/s)
  expect([configOf(shop).qualityGates, configOf(shop).sandbox]).toEqual([undefined, {kind: 'sbx'}])
})

test('an existing project is told that it has no sandbox', async () => {
  const shop = plannedProject().write('.ralph/config.sh', 'USE_DOCKER_SANDBOX=true\n')
  expect((await shop.cli('init -f -y')).stderr).toContain('agents run with no sandbox')
})

test("a run says once that a task's priority does not order it", async () => {
  const shop = plannedProject([
    {id: 'a', priority: 2},
    {id: 'b', priority: 1},
  ])
  const {all} = await shop.cli('build --dry-run')
  expect(all.match(/\S+: a task's priority has no effect/g)).toEqual([expect.stringContaining('tasks[0].priority')])
})

test.runIf(hasPty)('on a terminal, it imports the chosen list and adopts the specs folder', async () => {
  const shop = new Scratch().gitInit().write('TODO.md', '- [ ] Add tax\n').write('specs/cart.md', '# Cart\n')
  const dialogue = new Dialogue(shop, 'init -a claude -m opus --gate true --purpose Shop --quality library')
  await dialogue.answer(/Task files to import.*TODO.md/s, ' ')
  await dialogue.answer(/Use specs\//, 'y')
  await dialogue.answer(/through Telegram/)
  expect(await dialogue.exitCode()).toBe(0)
  expect([configOf(shop).specsDir, shop.statuses()]).toEqual(['specs', ['pending']])
  expect(dialogue.screen).not.toContain('Found:')
})
