import {expect, test} from 'vitest'
import {pins} from '../../../scripts/agent-pins.js'
import {shellWord} from '../../../src/model/text'
import {configFile, jsonLines, planFile, plannedProject, Scratch} from '../../support/scratch'
import {isRoot, needProgram, runWithAgent} from './harness'

const task = {
  id: 'greeting-1',
  title: 'Add the greeting',
  description: 'Write hello into greeting.txt.',
  acceptanceCriteria: ['greeting.txt says hello'],
  dependsOn: [],
  status: 'pending',
}
const fillInPlan = `
  const plan = JSON.parse(fs.readFileSync("${planFile}", "utf8"))
  plan.specs.find((spec) => spec.id === process.env.RALPH_TASK_ID).tasks = [${JSON.stringify(task)}]
  fs.writeFileSync("${planFile}", JSON.stringify(plan))`

test.for(Object.keys(pins))('the real %s plans, fails a gate, mends it and lands a commit', async (agent, context) => {
  needProgram(agent, context)
  const scratch = new Scratch()
    .gitInit()
    .write('check.sh', 'test -e greeting.txt || exit 0\n! sed -n "/^hello$/!s/^/misspelt: /p" greeting.txt | grep .\n')
    .write('.ralph-wiggum/.gitignore', 'config.local.json\nlogs/\n')
    .write('.ralph-wiggum/specs/greeting.md', '# Greeting\n\ngreeting.txt says hello.\n')
    .write(configFile, {qualityGates: ['sh check.sh']})
    .commit()

  const plan = await runWithAgent(
    scratch,
    agent,
    ['plan'],
    [{when: 'specs/greeting.md', sh: `node -e ${shellWord(fillInPlan)}`}],
  )
  expect(plan.exitCode, plan.all).toBe(0)
  expect(scratch.tasks()).toMatchObject({[task.id]: task})

  // The model mends the file only once it has been shown the gate's output.
  const build = await runWithAgent(
    scratch,
    agent,
    ['build', '--json'],
    [
      {when: 'misspelt: helo', sh: 'echo hello > greeting.txt'},
      {when: task.description, sh: 'echo helo > greeting.txt'},
    ],
  )
  expect(build.exitCode, build.all).toBe(0)
  const attempts = jsonLines(build.stdout).filter((event) => event.type === 'attempt-ended')
  expect(attempts).toMatchObject([{outcome: 'rejected', cause: 'gate'}, {outcome: 'verified'}])
  expect(attempts[1].usage.outputTokens).toBeGreaterThan(0)
  expect(scratch.log(`--grep='^Ralph-Task: ${task.id}$'`)).toEqual(['feat: add the greeting'])
  expect(scratch.sh('git show HEAD:greeting.txt')).toBe('hello')
  expect(scratch.statuses()).toEqual(['completed'])
  expect(scratch.sh('git status --porcelain')).toBe('')
})

// Each makes one of the agents hide most variables from its commands.
const filters = {GITHUB_SHA: 'a'.repeat(40), CODEX_TEST_SETTING: 'shell_environment_policy.inherit = "core"'}

test.for(Object.keys(pins))(
  "the real %s's commands have our marks, so its commit is no user's",
  async (agent, context) => {
    needProgram(agent, context)
    const scratch = plannedProject(['a'], {limits: {attemptsPerTask: 1}})
    Object.assign(scratch.env, filters, {UNRELATED: 'yes'})
    const sh = 'env > ../env.txt; touch a.txt; git add a.txt; git commit -qm "by the agent"'
    const build = await runWithAgent(scratch, agent, ['build'], [{when: 'Build a', sh}])
    expect(build.exitCode, build.all).toBe(0)
    expect(scratch.log()).toEqual(['start', 'feat: build a'])
    const names = scratch.read('../env.txt').match(/^\w+(?==.)/gm)
    const ours = ['RUN_ID', 'PROCESS', 'MODE', 'TASK_ID', 'ATTEMPT', 'ARTIFACTS_DIR'].map((name) => `RALPH_${name}`)
    expect(names).toEqual(expect.arrayContaining(['GIT_REFLOG_ACTION', ...ours]))
    expect(names.includes('UNRELATED')).toBe(!['codex', 'gemini'].includes(agent))
  },
)

test.runIf(isRoot)('the real claude refuses root, which is relayed and changes nothing', async (context) => {
  needProgram('claude', context)
  const scratch = plannedProject()
  const state = () => scratch.sh('git for-each-ref && git status --porcelain')
  const before = state()
  const build = await runWithAgent(scratch, 'claude', ['build'], [], {asRoot: true})
  expect(build.exitCode, build.all).toBe(5)
  expect(build.all).toContain('cannot be used with root/sudo privileges')
  expect(state()).toBe(before)
})
