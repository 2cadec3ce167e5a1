import {expect, it} from 'vitest'
import {configFile, planFile, plannedProject} from '../../support/scratch'

const withCriteria = (project, acceptanceCriteria: string[]) => {
  const plan = JSON.parse(project.read(planFile))
  Object.assign(plan.specs[0], {acceptanceCriteria})
  return project.write(planFile, plan).commit()
}
const audit = (length: number) => ({
  criteria: Array.from({length}, (_, n) => ({criterion: `Rule ${n}`, verdict: 'met', evidence: 'x'.repeat(400)})),
})

it('a builder is told its neighbours, its own checks apart from the gates, and its files in words', async () => {
  const project = plannedProject([{id: 'a', verify: ['test -e a.txt'], files: ['a.js', 'b.js']}, 'b'])
  const {stdout} = await project.cli('build --dry-run')
  expect(stdout).toMatch(/own checks.*\n- test -e a\.txt\n\nFiles likely to change: a\.js, b\.js\n/)
  expect(stdout).toMatch(/other tasks.*\n- b \(pending\): Build b\n/)
  expect(stdout.split('# Gates')[1]).not.toContain('a.txt')
  expect(stdout).not.toContain('worktree')
})

it('a worker is told that it is in a worktree', async () => {
  const project = plannedProject(['a'])
  await project.cli('build --parallel 2')
  expect(project.calls()[0].prompt).toContain('is a git worktree')
})

it("the planner is told of its copy, the learnings and its duties, whatever the user's own instructions say", async () => {
  const project = plannedProject([]).write('.ralph-wiggum/LEARNINGS.md', '- Tests need TZ=UTC\n')
  const {stdout} = await project.write('.ralph-wiggum/PROMPT_plan.md', 'Plan it.').cli('plan --dry-run')
  expect(stdout).toMatch(/installed dependencies[\s\S]*TZ=UTC[\s\S]*had to assume[\s\S]*order is no dependency/)
})

it.each([
  ['# Cart\n\n## Acceptance criteria\n\n- It adds up\n', false],
  ['# Cart\n', true],
])('the auditor of %j gets one list of criteria', async (text, isThePlans) => {
  const project = withCriteria(plannedProject(['a']).write('.ralph-wiggum/specs/cart.md', text), ['In the plan'])
  project.script({'review:cart': {say: `${JSON.stringify(audit(1))}\n<TASK_DONE>`}})
  expect((await project.cli('build --audit')).exitCode).toBe(0)
  const {prompt} = project.calls()[1]
  expect([prompt.includes('In the plan'), prompt.includes('each acceptance criterion in it')]).toEqual([
    isThePlans,
    !isThePlans,
  ])
})

it.each([0, 2])("a text agent's long audit is read whole, with an indent of %i", async (indent) => {
  const project = plannedProject([{id: 'a', status: 'completed'}])
    .write('../audit.txt', `\`\`\`json\n${JSON.stringify(audit(30), null, indent)}\n\`\`\`\n<TASK_DONE>\n`)
    .write('../bin/plain', '#!/bin/sh\ncat\necho\ncat "$STAND_IN/audit.txt"\n', 0o755)
    .write(configFile, {qualityGates: [], customAgents: {plain: {command: 'plain'}}})
  const result = await project.commit().cli('build --audit --agent plain')
  expect(result.stdout, result.all).toContain('30 of 30 criteria met')
})

it('passes on what a failed try has learnt as unconfirmed', async () => {
  const learns = (fact, sh) => ({sh, say: `<LEARNING>${fact}</LEARNING>\n<TASK_DONE>`})
  const project = plannedProject(['a', 'b']).script({
    a: [learns('Case is ignored', 'touch broken'), learns('Case matters', 'rm broken; touch a.txt')],
  })
  await project.cli('build')
  expect(project.calls().at(-1).prompt).toContain(
    '- Case is ignored (Unconfirmed: from a try that failed.)\n- Case matters\n',
  )
  expect(project.sh('git show HEAD~:.ralph-wiggum/LEARNINGS.md')).toContain('Case matters')
})
