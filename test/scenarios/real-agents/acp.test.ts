import {expect, test} from 'vitest'
import {shellWord} from '../../../src/model/text'
import {configFile, jsonLines, planFile, plannedProject, Scratch} from '../../support/scratch'
import {needProgram, runWithAgent} from './harness'

// As in docs/reference/agents.md.
const opencode = {command: 'opencode', args: ['acp'], format: 'acp'}
const programs = {
  gemini: {command: 'gemini', args: ['--acp', '--skip-trust', '--model', '{model}'], format: 'acp'},
  opencode,
  'opencode-v2': opencode,
}
const as = {as: 'mine'}
const configFor = (agent: string) => ({customAgents: {mine: programs[agent]}, limits: {attemptsPerTask: 1}})
const attempts = (stdout: string) => jsonLines(stdout).filter(({type}) => type === 'attempt-ended')

const task = {id: 'a', title: 'Greet', description: 'Greet ann@example.com.', dependsOn: [], status: 'pending'}
const fillInPlan = `
  const plan = JSON.parse(fs.readFileSync("${planFile}", "utf8"))
  plan.specs[0].tasks = [${JSON.stringify({...task, acceptanceCriteria: ['a.txt says hello']})}]
  fs.writeFileSync("${planFile}", JSON.stringify(plan))`

test.for(Object.keys(programs))('over ACP, the real %s plans, meets an error and lands', async (agent, context) => {
  needProgram(agent, context)
  const scratch = new Scratch()
    .gitInit()
    .write('.ralph-wiggum/.gitignore', 'config.local.json\nlogs/\n')
    .write('.ralph-wiggum/specs/greeting.md', '# Greeting\n\na.txt says hello.\n')
    .write(configFile, {...configFor(agent), qualityGates: ['test ! -e broken']})
    .commit()
  const planning = [{when: 'specs/greeting.md', sh: `node -e ${shellWord(fillInPlan)}`}]
  const plan = await runWithAgent(scratch, agent, ['plan'], planning, as)
  expect(plan.exitCode, plan.all).toBe(0)

  // The model tells the first attempt by the logs.
  scratch.sh('rm -r .ralph-wiggum/logs')
  const error = {status: 400, message: 'The marmalade shard has wandered off'}
  const turns = [{when: task.description, sh: 'echo hello > a.txt', error}]
  const build = await runWithAgent(scratch, agent, ['build', '--json'], turns, as)
  expect(build.exitCode, build.all).toBe(0)
  const [errored, verified] = attempts(build.stdout)
  expect(errored).toMatchObject({outcome: 'errored', reason: expect.stringContaining(error.message)})
  expect(verified).toMatchObject({outcome: 'verified'})
  expect(Object.values(verified.tools)).toEqual([1])
  expect(verified.usage.outputTokens).toBeGreaterThan(0)
  expect(scratch.log('-1')).toEqual(['feat: greet'])
  expect(scratch.sh('git show HEAD:a.txt')).toBe('hello')
  expect(scratch.sh('git status --porcelain')).toBe('')
})

test('over ACP, --no-allow-all refuses the real gemini its command', async (context) => {
  needProgram('gemini', context)
  const scratch = plannedProject(['a'], configFor('gemini'))
  const turns = [{when: 'Build a', sh: 'touch ../ran'}]
  const build = await runWithAgent(scratch, 'gemini', ['build', '--json', '--no-allow-all'], turns, as)
  expect(attempts(build.stdout), build.all).toMatchObject([
    {cause: 'denied', reason: expect.stringContaining('calls to execute were denied')},
  ])
  expect(build.all).not.toContain('changes nothing')
  expect(scratch.has('../ran')).toBe(false)
})
